// Each processing element writes its number to the next one.
gpu.module @ring {
  llvm.func @nvshmem_my_pe() -> i32
  llvm.func @nvshmem_n_pes() -> i32
  llvm.func @nvshmem_int_p(!llvm.ptr, i32, i32)

  gpu.func @shift(%destination: !llvm.ptr) kernel {
    %one = arith.constant 1 : i32
    %own = llvm.call @nvshmem_my_pe() : () -> i32
    %count = llvm.call @nvshmem_n_pes() : () -> i32
    %after = arith.addi %own, %one : i32
    %next = arith.remsi %after, %count : i32
    llvm.call @nvshmem_int_p(%destination, %own, %next) : (!llvm.ptr, i32, i32) -> ()
    gpu.return
  }
}
