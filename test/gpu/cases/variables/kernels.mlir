rcir.fatbin @gpu cuda file "kernels.fatbin"
rcir.kernel @accumulate in @gpu : (i16, !llvm.struct<(i8, f64, i32)>) -> ()
rcir.global device @total in @gpu : f64
rcir.global constant @taps in @gpu : !llvm.array<4 x i32>
rcir.global managed @calls(40 : i32) in @gpu : i32
