// A kernel in the gpu dialect that needs a library: scale.ll.
module attributes {gpu.container_module} {
  gpu.module @device {
    llvm.func @twice(f32) -> f32
    gpu.func @scale(%x: f32, %out: !llvm.ptr) kernel {
      %y = llvm.call @twice(%x) : (f32) -> f32
      llvm.store %y, %out : f32, !llvm.ptr
      gpu.return
    }
  }
}
