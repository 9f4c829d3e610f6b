// RUN: rcir-opt --lower-prepare=triple=x86_64-linux-gnu %s | mlir-translate --mlir-to-llvmir > %t.ll
// RUN: FileCheck %s --implicit-check-not='@tanh{{[ (]}}' < %t.ll
// RUN: rcir-opt --lower-prepare=triple=arm64-apple-macosx14 %s | mlir-translate --mlir-to-llvmir \
// RUN:   | FileCheck %s --check-prefix=MACHO --implicit-check-not=comdat --implicit-check-not=protected

rcir.fatbin @amd hip bytes "B"

// CHECK-DAG: @tanh.internal = internal constant ptr @__device_stub__tanh
// CHECK-DAG: @_ZL2skv = internal constant ptr @_ZL17__device_stub__skv
rcir.kernel internal @tanh in @amd : () -> ()
rcir.kernel internal @_ZL2skv in @amd : () -> ()

// CHECK-DAG: @_Z4fillIiEvv = linkonce_odr constant ptr @_Z19__device_stub__fillIiEvv, comdat
// CHECK-DAG: define linkonce_odr void @_Z19__device_stub__fillIiEvv() comdat
// MACHO-DAG: define linkonce_odr void @_Z19__device_stub__fillIiEvv()
// MACHO-DAG: section "__HIP,__hip_fatbin", align 4096
// MACHO-DAG: section "__HIP,__fatbin"
rcir.kernel linkonce_odr @_Z4fillIiEvv in @amd : () -> ()

// CHECK-DAG: define protected void @__device_stub__guarded()
rcir.kernel protected @guarded in @amd : () -> ()

// CHECK-DAG: @elsewhere = external constant ptr
// CHECK-DAG: declare void @__device_stub__elsewhere(i8 signext)
rcir.kernel extern @elsewhere in @amd : (i8) -> ()

// CHECK-DAG: @blob = global ptr null
// CHECK-DAG: define i32 @blob_launch(ptr %0, ptr %1)
rcir.kernel @blob in @amd : (!rcir.opaque<24, 8>) -> ()

// A front end may declare a stub in order to call it.
// CHECK-DAG: define void @__device_stub__called(i32 %0)
// CHECK-DAG: call void @__device_stub__called(i32 %0)
rcir.kernel @called in @amd : (i32) -> ()
llvm.func @__device_stub__called(i32)
llvm.func @caller(%n: i32) {
  llvm.call @__device_stub__called(%n) : (i32) -> ()
  llvm.return
}

// CHECK-LABEL:   define internal void @__hip_register_globals(
// CHECK-NOT:       @elsewhere
// CHECK:           ret void
