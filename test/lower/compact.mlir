// RUN: rcir-opt --lower-prepare="style=compact visibility=hidden triple=x86_64-linux-gnu" %s -o %t.mlir
// RUN: rcir-opt --lower-prepare %t.mlir | diff - %t.mlir
// RUN: mlir-translate --mlir-to-llvmir %t.mlir | FileCheck %s
// RUN: rcir-opt --lower-prepare="style=compact triple=aarch64-linux-gnu" %s | mlir-translate --mlir-to-llvmir \
// RUN:   | FileCheck %s --check-prefix=VISIBLE

rcir.fatbin @gpu cuda bytes "A"
rcir.kernel @a in @gpu : (i32, f32) -> ()
rcir.kernel @b in @gpu : (!llvm.ptr, f64) -> ()
rcir.global device @v in @gpu : i32
rcir.global constant @w in @gpu : i64

// Both kernels use the same registers, so their thunks jump to one function.
// CHECK:     module asm "__device_stub__a:"
// CHECK:     module asm "a:"
// CHECK:     jmp [[SHARED:__rcir_launch.*]]"
// CHECK:     module asm "__device_stub__b:"
// CHECK:     jmp [[SHARED]]"
// CHECK:     module asm "[[SHARED]]:"
// CHECK:     cudaLaunchKernel
// CHECK-DAG: @__cuda_kernel_names = {{.*}} c"a\00b\00"
// CHECK-DAG: @__cuda_variable_table = {{.*}} [ptr @v, ptr @w, ptr null]

// CHECK:     define internal void @__cuda_register_globals(
// CHECK:       phi
// CHECK:       call i32 @__cudaRegisterFunction(
// CHECK:       phi
// CHECK:       call void @__cudaRegisterVar(
// CHECK-NOT:   call
// CHECK:       ret void

// A stub that another library can take over is known by the address that the loader gives.
// VISIBLE: adrp x15,:got:\22__device_stub__a\22
// VISIBLE: @__cuda_kernel_table = {{.*}} [ptr @__device_stub__a, ptr @__device_stub__b, ptr null]
// VISIBLE: define internal void @__rcir_launch.{{.*}}(i64 %0, double %1, ptr nest %2)
