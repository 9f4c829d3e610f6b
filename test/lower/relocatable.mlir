// The hash of "abc" is the one that clang makes of -cuid=abc.

// RUN: rcir-opt --lower-prepare=triple=x86_64-linux-gnu %s | mlir-translate --mlir-to-llvmir | FileCheck %s

// CHECK-DAG: @__cuda_fatbin_str = private constant [1 x i8] c"A", section "__nv_relfatbin", align 8
// CHECK-DAG: @__cuda_module_id = private constant [22 x i8] c"__nv_b04fd23c98500190\00", section "__nv_module_id", align 32
// CHECK-DAG: @__fatbinwrap__nv_b04fd23c98500190 = alias {{.*}} ptr @__cuda_fatbin_wrapper
// CHECK-DAG: call void @__cudaRegisterLinkedBinary__nv_b04fd23c98500190(ptr @__cuda_register_globals, ptr @__cuda_fatbin_wrapper, ptr @__cuda_module_id, ptr @__cuda_linked_callback)
rcir.fatbin @gpu cuda bytes "A" relocatable "abc"

// CHECK-DAG: @__hip_fatbin_b04fd23c98500190 = external constant i8, section ".hip_fatbin"
// CHECK-DAG: @__hip_gpubin_handle_b04fd23c98500190 = external hidden global ptr
// CHECK-DAG: @llvm.compiler.used = {{.*}} [ptr @__hip_cuid_b04fd23c98500190]
rcir.fatbin @unit hip external relocatable "abc"

// CHECK-DAG: @__hip_fatbin_wrapper.linked = {{.*}} ptr @my_bundle, ptr null }
rcir.fatbin @linked hip external "my_bundle"
