// Every unit made from this has the same code, which tempts a linker to fold it.
rcir.fatbin @gpu RUNTIME file "UNIT.image"

rcir.kernel @UNIT_first in @gpu : (i32) -> ()
rcir.kernel @UNIT_second in @gpu : (i32) -> ()
rcir.kernel internal @exported in @gpu as "UNIT_exported" : (i32) -> ()
rcir.kernel internal @launched in @gpu as "UNIT_launched" : (i32) -> ()
rcir.kernel @UNIT_opaque in @gpu : (!rcir.opaque<8, 4>) -> ()
rcir.kernel linkonce_odr @instance in @gpu : (i32) -> ()
rcir.global device @UNIT_counter in @gpu : i32

// With their launchers, more patterns of registers than the compact style compiles one by one.
rcir.kernel @UNIT_floats in @gpu : (f32, f64, i32) -> ()
rcir.kernel @UNIT_longs in @gpu : (i64, i64, i64, i64, i64, i64, i32) -> ()
rcir.kernel @UNIT_mixed in @gpu : (f64, i64, i32) -> ()
rcir.kernel @UNIT_pair in @gpu : (!llvm.struct<(i32, i32)>, i32) -> ()

llvm.func @UNIT_run(%value: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %status = rcir.launch @launched blocks(%one, %one, %one) threads(%one, %one, %one) args(%value : i32)
  llvm.return %status : i32
}
