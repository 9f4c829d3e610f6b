// Every clause survives the custom syntax, the generic one and bytecode.

// RUN: rcir-opt %s | rcir-opt | FileCheck --match-full-lines %s
// RUN: rcir-opt --mlir-print-op-generic %s | rcir-opt | FileCheck --match-full-lines %s
// RUN: rcir-opt --emit-bytecode %s | rcir-opt | FileCheck --match-full-lines %s

// CHECK:      rcir.fatbin @gpu cuda file "kernels.fatbin"
// CHECK-NEXT: rcir.fatbin @amd hip bytes "\00\FFbinary"
// CHECK-NEXT: rcir.fatbin @later cuda
// CHECK-NEXT: rcir.fatbin @packed cuda file "a.cubin" between "head" and "\00"
// CHECK-NEXT: rcir.fatbin @linked hip external "bundle"
// CHECK-NEXT: rcir.fatbin @unit hip external relocatable "abc"
// CHECK-NEXT: rcir.fatbin @all cuda bytes "" entry_table
// CHECK-NEXT: rcir.fatbin @omp openmp file "device.img" relocatable
rcir.fatbin @gpu cuda file "kernels.fatbin"
rcir.fatbin @amd hip bytes "\00\FFbinary"
rcir.fatbin @later cuda
rcir.fatbin @packed cuda file "a.cubin" between "head" and "\00"
rcir.fatbin @linked hip external "bundle"
rcir.fatbin @unit hip external relocatable "abc"
rcir.fatbin @all cuda bytes "" entry_table
rcir.fatbin @omp openmp file "device.img" relocatable

// CHECK-NEXT: rcir.kernel @saxpy in @gpu : (f32, !llvm.ptr, ui32) -> ()
// CHECK-NEXT: rcir.kernel @blur in @gpu as "blur_v2" stub "blur_stub" : (!llvm.struct<packed (i8, array<2 x f64>)>) -> ()
// CHECK-NEXT: rcir.kernel internal @tanh in @gpu : (!rcir.opaque<24, 8>) -> ()
// CHECK-NEXT: rcir.kernel linkonce_odr hidden @shade in @amd : (!rcir.aligned<!llvm.struct<(f32, f32)>, 8>) -> ()
// CHECK-NEXT: rcir.kernel weak_odr protected @odd in @amd : (i1, i128, f16, bf16, vector<3xf32>) -> ()
// CHECK-NEXT: rcir.kernel extern default @elsewhere in @later {note = "kept"} : () -> ()
rcir.kernel @saxpy in @gpu : (f32, !llvm.ptr, ui32) -> ()
rcir.kernel @blur in @gpu as "blur_v2" stub "blur_stub" : (!llvm.struct<packed (i8, array<2 x f64>)>) -> ()
rcir.kernel internal @tanh in @gpu : (!rcir.opaque<24, 8>) -> ()
rcir.kernel linkonce_odr hidden @shade in @amd : (!rcir.aligned<!llvm.struct<(f32, f32)>, 8>) -> ()
rcir.kernel weak_odr protected @odd in @amd : (i1, i128, f16, bf16, vector<3xf32>) -> ()
rcir.kernel extern default @elsewhere in @later {note = "kept"} : () -> ()

// CHECK-NEXT: rcir.global device @counter in @gpu : i32
// CHECK-NEXT: rcir.global internal constant @taps in @gpu as "filter_taps" : !llvm.array<16 x f32>
// CHECK-NEXT: rcir.global hidden managed @limit(5 : i32) in @amd : i32
// CHECK-NEXT: rcir.global surface @canvas in @amd dimensions 2 : i64
// CHECK-NEXT: rcir.global texture @photo in @amd dimensions 3 normalized : !rcir.opaque<88, 8>
rcir.global device @counter in @gpu : i32
rcir.global internal constant @taps in @gpu as "filter_taps" : !llvm.array<16 x f32>
rcir.global hidden managed @limit(5 : i32) in @amd : i32
rcir.global surface @canvas in @amd dimensions 2 : i64
rcir.global texture @photo in @amd dimensions 3 normalized : !rcir.opaque<88, 8>

// CHECK-NEXT: func.func @host([[N:%.*]]: i32, [[B:%.*]]: i64, [[A:%.*]]: f32, [[P:%.*]]: !llvm.ptr) {
// CHECK-NEXT:   {{%.*}} = rcir.launch @saxpy blocks([[N]], [[N]], [[N]]) threads([[N]], [[N]], [[N]]) clusters([[N]], [[N]], [[N]]) shared([[B]]) stream([[P]]) args([[A]], [[P]], [[N]] : f32, !llvm.ptr, i32)
// CHECK-NEXT:   {{%.*}} = rcir.launch @elsewhere blocks([[N]], [[N]], [[N]]) threads([[N]], [[N]], [[N]])
// CHECK-NEXT:   {{%.*}} = rcir.kernel_handle @saxpy : !llvm.ptr
// CHECK-NEXT:   {{%.*}} = rcir.fatbin_handle @gpu : !llvm.ptr
// CHECK-NEXT:   {{%.*}} = rcir.global_address @limit : !llvm.ptr
func.func @host(%n: i32, %bytes: i64, %a: f32, %p: !llvm.ptr) {
  %0 = rcir.launch @saxpy blocks(%n, %n, %n) threads(%n, %n, %n) clusters(%n, %n, %n)
         shared(%bytes) stream(%p) args(%a, %p, %n : f32, !llvm.ptr, i32)
  %1 = rcir.launch @elsewhere blocks(%n, %n, %n) threads(%n, %n, %n)
  %2 = rcir.kernel_handle @saxpy : !llvm.ptr
  %3 = rcir.fatbin_handle @gpu : !llvm.ptr
  %4 = rcir.global_address @limit : !llvm.ptr
  return
}
