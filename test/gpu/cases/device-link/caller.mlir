rcir.fatbin @gpu cuda file "caller.fatbin" relocatable
rcir.kernel @apply in @gpu : (i32) -> ()
rcir.global device @result in @gpu : i32
