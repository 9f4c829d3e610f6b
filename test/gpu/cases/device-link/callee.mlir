rcir.fatbin @gpu cuda file "callee.fatbin" relocatable
rcir.kernel @set_factor in @gpu : (i32) -> ()
rcir.global device @factor in @gpu : i32
