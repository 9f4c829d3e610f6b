rcir.fatbin @gpu cuda file "fill.fatbin"
rcir.kernel linkonce_odr @_Z4fillIiEvPT_S0_ in @gpu : (!llvm.ptr, i32) -> ()
