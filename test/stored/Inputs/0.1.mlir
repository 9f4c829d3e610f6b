// Every operation, type and clause of version 0.1. Never edit it: later versions must read it as it is.
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  rcir.fatbin @from_file cuda file "image.bin"
  rcir.fatbin @framed hip file "image.bin" between "head\00" and "\FFtail"
  rcir.fatbin @inline hip bytes "GPU binary would be here."
  rcir.fatbin @absent cuda
  rcir.fatbin @linked cuda external
  rcir.fatbin @named hip external "my_bundle"
  rcir.fatbin @unit hip external relocatable "cuid"
  rcir.fatbin @part cuda bytes "part" relocatable
  rcir.fatbin @named_part cuda file "image.bin" relocatable "part-1"
  rcir.fatbin @table cuda bytes "table" entry_table
  rcir.fatbin @omp openmp bytes "device"

  rcir.kernel @saxpy in @from_file : (f32, !llvm.ptr, i32) -> ()
  rcir.kernel @_Z4stepii in @framed : (i32, ui32) -> ()
  rcir.kernel @blur in @inline as "blur_v2" stub "blur_stub" : (!llvm.struct<(i32, !llvm.array<2 x f64>)>) -> ()
  rcir.kernel internal @tanh in @from_file : (!rcir.opaque<24, 8>) -> ()
  rcir.kernel linkonce_odr hidden @shade in @linked : (!rcir.aligned<!llvm.struct<(f32, f32, f32, f32)>, 16>) -> ()
  rcir.kernel weak_odr protected @scalars in @unit : (i1, i8, ui8, i16, ui16, i64, ui64, i128, f16, bf16, f64) -> ()
  rcir.kernel extern default @elsewhere in @absent : (vector<4xf32>, !llvm.struct<packed (i8, i32)>) -> ()
  rcir.kernel @nothing in @part : () -> ()
  rcir.kernel @word in @from_file {rcir.untyped = array<i32: 0>} : (!llvm.ptr) -> ()
  rcir.kernel @rows in @from_file {rcir.source_type = (memref<?xf32>) -> ()} : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()

  rcir.global device @counter in @from_file : i32
  rcir.global internal constant @taps in @from_file as "filter_taps" : !llvm.array<16 x f32>
  rcir.global extern default device @far in @absent : i64
  rcir.global weak_odr protected managed @zero in @from_file : f64
  rcir.global linkonce_odr hidden managed @limit(5 : i32) in @inline : i32
  rcir.global managed @list(dense<[1, 2]> : tensor<2xi16>) in @inline : !llvm.array<2 x i16>
  rcir.global managed @record([1 : i32, 2.0 : f32]) in @inline : !llvm.struct<(i32, f32)>
  rcir.global managed @raw("abcd") in @inline : !rcir.opaque<4, 4>
  rcir.global surface @canvas in @inline dimensions 2 : i64
  rcir.global texture @photo in @inline dimensions 3 normalized : i64

  llvm.func @run(%n: i32, %bytes: i64, %stream: !llvm.ptr, %a: f32) -> i32 {
    %kernel = rcir.kernel_handle @blur : !llvm.ptr
    %image = rcir.fatbin_handle @inline : !llvm.ptr
    %variable = rcir.global_address @limit : !llvm.ptr
    %bare = rcir.launch @nothing blocks(%n, %n, %n) threads(%n, %n, %n)
    %full = rcir.launch @saxpy blocks(%n, %n, %n) threads(%n, %n, %n) clusters(%n, %n, %n)
              shared(%bytes) stream(%stream) args(%a, %variable, %n : f32, !llvm.ptr, i32)
    llvm.return %full : i32
  }
}
