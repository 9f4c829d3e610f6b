rcir.fatbin @gpu cuda external "image"
rcir.kernel @count in @gpu : () -> ()
rcir.global managed @calls in @gpu : i32
