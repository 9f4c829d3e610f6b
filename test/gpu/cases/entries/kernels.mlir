rcir.fatbin @gpu cuda
rcir.kernel @accumulate in @gpu : (i32) -> ()
rcir.global device @total in @gpu : i32
rcir.global constant @taps in @gpu : !llvm.array<4 x i32>
