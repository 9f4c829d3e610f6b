!float4 = !rcir.aligned<!llvm.struct<(f32, f32, f32, f32)>, 16>
!Packed = !llvm.struct<packed (i8, i32)>
!Nested = !llvm.struct<(i16, !float4, !llvm.array<3 x f64>)>
!dim3 = !llvm.struct<(ui32, ui32, ui32)>

rcir.fatbin @gpu cuda file "kernels.fatbin"
rcir.kernel @spread in @gpu : (!llvm.ptr, i1, ui8, i128, !float4, !Packed, !Nested, !dim3, i8) -> ()
