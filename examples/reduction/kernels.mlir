// The sum of a vector. Each block adds its part up in shared memory, then adds that to the total.
// The host's side is here too, and waits for each step.
!shared = memref<256xi32, #gpu.address_space<workgroup>>

func.func @sum(%values: memref<?xi32>) -> i32 attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %n = memref.dim %values, %c0 : memref<?xi32>
  %needed = arith.ceildivui %n, %c256 : index
  %blocks = arith.maxui %needed, %c1 : index

  %input = gpu.alloc(%n) : memref<?xi32>
  %total = gpu.alloc() : memref<i32>
  gpu.memcpy %input, %values : memref<?xi32>, memref<?xi32>
  gpu.memset %total, %zero : memref<i32>, i32

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1)
             workgroup(%partial : !shared) {
    // Constants from outside would become parameters of the kernel.
    %first = arith.constant 0 : index
    %one = arith.constant 1 : index
    %rounds = arith.constant 8 : index
    %half = arith.constant 128 : index
    %nothing = arith.constant 0 : i32

    %i = gpu.global_id x
    %count = memref.dim %input, %first : memref<?xi32>
    %inside = arith.cmpi ult, %i, %count : index
    %mine = scf.if %inside -> i32 {
      %value = memref.load %input[%i] : memref<?xi32>
      scf.yield %value : i32
    } else {
      scf.yield %nothing : i32
    }
    memref.store %mine, %partial[%tx] : !shared
    gpu.barrier

    scf.for %round = %first to %rounds step %one {
      %distance = arith.shrui %half, %round : index
      %active = arith.cmpi ult, %tx, %distance : index
      scf.if %active {
        %other = arith.addi %tx, %distance : index
        %left = memref.load %partial[%tx] : !shared
        %right = memref.load %partial[%other] : !shared
        %both = arith.addi %left, %right : i32
        memref.store %both, %partial[%tx] : !shared
      }
      gpu.barrier
    }

    %is_first = arith.cmpi eq, %tx, %first : index
    scf.if %is_first {
      %block_sum = memref.load %partial[%first] : !shared
      %before = memref.atomic_rmw addi %block_sum, %total[] : (i32, memref<i32>) -> i32
    }
    gpu.terminator
  }

  %on_host = memref.alloca() : memref<i32>
  gpu.memcpy %on_host, %total : memref<i32>, memref<i32>
  gpu.dealloc %input : memref<?xi32>
  gpu.dealloc %total : memref<i32>
  %result = memref.load %on_host[] : memref<i32>
  return %result : i32
}
