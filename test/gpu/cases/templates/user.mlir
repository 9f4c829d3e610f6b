rcir.fatbin @gpu cuda
rcir.kernel extern @_Z4fillIiEvPT_S0_ in @gpu : (!llvm.ptr, i32) -> ()

func.func @fill(%place: !llvm.ptr, %value: i32) -> i32 {
  %one = arith.constant 1 : i32
  %status = rcir.launch @_Z4fillIiEvPT_S0_ blocks(%one, %one, %one) threads(%one, %one, %one)
              args(%place, %value : !llvm.ptr, i32)
  return %status : i32
}
