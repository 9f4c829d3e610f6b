!float4 = !rcir.aligned<!llvm.struct<(f32, f32, f32, f32)>, 16>

rcir.fatbin @gpu cuda file "kernels.fatbin"
rcir.kernel @plain in @gpu : (!llvm.ptr, i16) -> ()
rcir.kernel @_ZN5shape4areaEPd6float43Box in @gpu : (!llvm.ptr, !float4, !llvm.struct<(f64, i32, i32)>) -> ()
rcir.kernel weak_odr @_Z3addIiEvPdT_ in @gpu : (!llvm.ptr, i32) -> ()
