// C = A * B for any sizes, in tiles of 16 x 16 that pass through shared memory.
// The host's side uses tokens: A and B travel in two streams, and the kernel waits for both.
!matrix = memref<?x?xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @element_or_zero(%matrix: !matrix, %row: index, %column: index) -> f32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %rows = memref.dim %matrix, %c0 : !matrix
      %columns = memref.dim %matrix, %c1 : !matrix
      %has_row = arith.cmpi ult, %row, %rows : index
      %has_column = arith.cmpi ult, %column, %columns : index
      %inside = arith.andi %has_row, %has_column : i1
      %result = scf.if %inside -> f32 {
        %element = memref.load %matrix[%row, %column] : !matrix
        scf.yield %element : f32
      } else {
        %zero = arith.constant 0.0 : f32
        scf.yield %zero : f32
      }
      return %result : f32
    }

    gpu.func @tiled_product(%a: !matrix, %b: !matrix, %c: !matrix)
        workgroup(%a_tile : !tile, %b_tile : !tile) kernel {
      %zero = arith.constant 0.0 : f32
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      %x = gpu.thread_id x
      %y = gpu.thread_id y
      %column = gpu.global_id x
      %row = gpu.global_id y
      %depth = memref.dim %a, %c1 : !matrix

      %total = scf.for %start = %c0 to %depth step %c16 iter_args(%so_far = %zero) -> f32 {
        %a_column = arith.addi %start, %x : index
        %b_row = arith.addi %start, %y : index
        %from_a = func.call @element_or_zero(%a, %row, %a_column) : (!matrix, index, index) -> f32
        %from_b = func.call @element_or_zero(%b, %b_row, %column) : (!matrix, index, index) -> f32
        memref.store %from_a, %a_tile[%y, %x] : !tile
        memref.store %from_b, %b_tile[%y, %x] : !tile
        gpu.barrier
        %with_tile = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum = %so_far) -> f32 {
          %left = memref.load %a_tile[%y, %k] : !tile
          %right = memref.load %b_tile[%k, %x] : !tile
          %product = arith.mulf %left, %right : f32
          %next = arith.addf %sum, %product : f32
          scf.yield %next : f32
        }
        gpu.barrier
        scf.yield %with_tile : f32
      }

      %rows = memref.dim %c, %c0 : !matrix
      %columns = memref.dim %c, %c1 : !matrix
      %has_row = arith.cmpi ult, %row, %rows : index
      %has_column = arith.cmpi ult, %column, %columns : index
      %inside = arith.andi %has_row, %has_column : i1
      scf.if %inside {
        memref.store %total, %c[%row, %column] : !matrix
      }
      gpu.return
    }
  }

  func.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %rows = memref.dim %a, %c0 : !matrix
    %depth = memref.dim %a, %c1 : !matrix
    %columns = memref.dim %b, %c1 : !matrix
    %across = arith.ceildivui %columns, %c16 : index
    %down = arith.ceildivui %rows, %c16 : index

    %device_a = gpu.alloc(%rows, %depth) : !matrix
    %device_b = gpu.alloc(%depth, %columns) : !matrix
    %device_c = gpu.alloc(%rows, %columns) : !matrix
    %has_a = gpu.memcpy async %device_a, %a : !matrix, !matrix
    %has_b = gpu.memcpy async %device_b, %b : !matrix, !matrix
    %computed = gpu.launch_func async [%has_a, %has_b] @kernels::@tiled_product
        blocks in (%across, %down, %c1) threads in (%c16, %c16, %c1)
        args(%device_a : !matrix, %device_b : !matrix, %device_c : !matrix)
    %fetched = gpu.memcpy async [%computed] %c, %device_c : !matrix, !matrix
    gpu.wait [%fetched]

    gpu.dealloc %device_a : !matrix
    gpu.dealloc %device_b : !matrix
    gpu.dealloc %device_c : !matrix
    return
  }
}
