!view = memref<?x?xi32, strided<[?, 1], offset: ?>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!words = memref<16384xi32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global @addend : memref<i32> = dense<5>

    // A block for each row, and a thread for each column.
    gpu.func @add(%view: !view) kernel {
      %row = gpu.block_id x
      %column = gpu.thread_id x
      %global = memref.get_global @addend : memref<i32>
      %addend = memref.load %global[] : memref<i32>
      %value = memref.load %view[%row, %column] : !view
      %sum = arith.addi %value, %addend : i32
      memref.store %sum, %view[%row, %column] : !view
      gpu.return
    }

    // The values pass through the far end of 64 KiB of shared memory.
    gpu.func @reverse(%values: memref<32xi32>) kernel {
      %c0 = arith.constant 0 : index
      %start = arith.constant 16352 : index
      %end = arith.constant 16383 : index
      %i = gpu.thread_id x
      %bytes = gpu.dynamic_shared_memory : !bytes
      %words = memref.view %bytes[%c0][] : !bytes to !words
      %value = memref.load %values[%i] : memref<32xi32>
      %to = arith.addi %start, %i : index
      memref.store %value, %words[%to] : !words
      gpu.barrier
      %from = arith.subi %end, %i : index
      %other = memref.load %words[%from] : !words
      memref.store %other, %values[%i] : memref<32xi32>
      gpu.return
    }
  }

  // Each round has a stream of its own, which must wait for the one before.
  func.func @reverse_often(%host: memref<32xi32>, %times: index) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %size = arith.constant 65536 : i32
    %device = gpu.alloc() : memref<32xi32>
    %copied = gpu.memcpy async %device, %host : memref<32xi32>, memref<32xi32>
    %done = scf.for %round = %c0 to %times step %c1 iter_args(%before = %copied) -> !gpu.async.token {
      %fork = gpu.wait async [%before]
      %after = gpu.launch_func async [%fork] @kernels::@reverse blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
          dynamic_shared_memory_size %size args(%device : memref<32xi32>)
      scf.yield %after : !gpu.async.token
    }
    gpu.memcpy [%done] %host, %device : memref<32xi32>, memref<32xi32>
    gpu.dealloc %device : memref<32xi32>
    return
  }
}
