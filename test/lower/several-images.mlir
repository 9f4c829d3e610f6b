// Each image registers its own kernels, and one constructor runs them all.

// RUN: rcir-opt --lower-prepare %s | mlir-translate --mlir-to-llvmir | FileCheck %s

rcir.fatbin @a cuda bytes "A"
rcir.fatbin @b cuda bytes "B"
rcir.fatbin @c hip bytes "C"
rcir.kernel @in_b in @b : () -> ()
rcir.kernel @in_a in @a : () -> ()
rcir.global device @in_c in @c : i32

// CHECK:       @llvm.global_ctors = appending global [1 x {{.*}} ptr @__rcir_module_ctor
// CHECK-LABEL: define internal void @__cuda_register_globals.a(
// CHECK-NEXT:    @__cudaRegisterFunction(ptr %0, ptr @__device_stub__in_a,
// CHECK-NEXT:    ret void
// CHECK-LABEL: define internal void @__cuda_module_ctor.a(
// CHECK-NEXT:    @__cudaRegisterFatBinary(ptr @__cuda_fatbin_wrapper.a)
// CHECK-LABEL: define internal void @__cuda_register_globals.b(
// CHECK-NEXT:    @__cudaRegisterFunction(ptr %0, ptr @__device_stub__in_b,
// CHECK-NEXT:    ret void
// CHECK-LABEL: define internal void @__hip_register_globals(
// CHECK-NEXT:    @__hipRegisterVar(ptr %0, ptr @in_c,
// CHECK-LABEL: define internal void @__rcir_module_ctor(
// CHECK-NEXT:    call void @__cuda_module_ctor.a()
// CHECK-NEXT:    call void @__cuda_module_ctor.b()
// CHECK-NEXT:    call void @__hip_module_ctor()
