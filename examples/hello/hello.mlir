rcir.fatbin @gpu cuda file "saxpy.fatbin"
rcir.kernel @saxpy in @gpu : (f32, !llvm.ptr, !llvm.ptr, i32) -> ()
