// Without an image there are stubs and shadows, and nothing of registration.

// RUN: rcir-opt --lower-prepare %s | FileCheck %s --implicit-check-not='{{Register|ctor|fatbin|atexit}}'
// RUN: rcir-opt --lower-prepare=style=compact %s | FileCheck %s --implicit-check-not='{{Register|ctor|fatbin|atexit}}'

rcir.fatbin @a cuda
rcir.fatbin @b hip
rcir.kernel @k in @a : (i32) -> ()
rcir.kernel @j in @b : (i32) -> ()
rcir.global device @v in @b : i32

// CHECK-DAG: __device_stub__k
// CHECK-DAG: __device_stub__j
// CHECK-DAG: llvm.mlir.global external @v
// CHECK-DAG: [[NULL:%.*]] = llvm.mlir.zero : !llvm.ptr
// CHECK-DAG: llvm.return [[NULL]]
llvm.func @handle() -> !llvm.ptr {
  %0 = rcir.fatbin_handle @a : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
