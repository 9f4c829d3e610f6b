// RUN: rcir-opt --lower-prepare=triple=x86_64-linux-gnu %s -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=rcir. < %t.mlir
// RUN: mlir-translate --mlir-to-llvmir %t.mlir | FileCheck %s --check-prefix=LLVM
// RUN: rcir-translate --mlir-to-llvmir %t.mlir | FileCheck %s --check-prefix=LLVM

// Lowering twice changes nothing.
// RUN: rcir-opt --lower-prepare %t.mlir | diff - %t.mlir

rcir.fatbin @gpu cuda bytes "GPU binary would be here."
rcir.kernel @_Z4stepif in @gpu : (i32, f32) -> ()

// CHECK-LABEL: llvm.func @_Z19__device_stub__stepif
// CHECK:         llvm.call @__cudaPopCallConfiguration
// CHECK:         llvm.call @cudaLaunchKernel
// CHECK:       llvm.mlir.alias external @_Z4stepif
// CHECK:       llvm.mlir.global private constant @__cuda_fatbin_str("GPU binary would be here.")
// CHECK-SAME:    alignment = 8 : i64, section = ".nv_fatbin"
// CHECK:       llvm.mlir.global internal constant @__cuda_fatbin_wrapper
// CHECK:       llvm.mlir.global internal @__cuda_gpubin_handle
// CHECK-LABEL: llvm.func internal @__cuda_register_globals
// CHECK:         llvm.call @__cudaRegisterFunction
// CHECK-LABEL: llvm.func internal @__cuda_module_ctor
// CHECK-LABEL: llvm.func internal @__cuda_module_dtor
// CHECK:       llvm.mlir.global_ctors ctors = [@__cuda_module_ctor], priorities = [65535 : i32]

// LLVM-DAG: @__cuda_fatbin_str = private constant [25 x i8] c"GPU binary would be here.", section ".nv_fatbin", align 8
// LLVM-DAG: @__cuda_fatbin_wrapper = internal constant { i32, i32, ptr, ptr } { i32 1180844977, i32 1, ptr @__cuda_fatbin_str, ptr null }, section ".nvFatBinSegment", align 8
// LLVM-DAG: @__cuda_gpubin_handle = internal global ptr null, align 8
// LLVM-DAG: [[NAME:@.*]] = private unnamed_addr constant [10 x i8] c"_Z4stepif\00", align 1
// LLVM-DAG: @llvm.global_ctors = {{.*}} { i32 65535, ptr @__cuda_module_ctor, ptr null }
// LLVM-DAG: @_Z4stepif = alias void (i32, float), ptr @_Z19__device_stub__stepif
// LLVM-NOT: llvm.global_dtors

// LLVM:      define void @_Z19__device_stub__stepif(i32 %0, float %1)
// LLVM:        store i32 %0, ptr [[A:%[0-9]+]]
// LLVM:        store float %1, ptr [[B:%[0-9]+]]
// LLVM:        [[ARGS:%[0-9]+]] = alloca [2 x ptr], align 16
// LLVM:        store ptr [[A]], ptr [[ARGS]]
// LLVM:        store ptr [[B]], ptr
// LLVM:        call i32 @__cudaPopCallConfiguration(
// LLVM:        call i32 @cudaLaunchKernel(ptr @_Z19__device_stub__stepif, i64 %{{.*}}, i32 %{{.*}}, i64 %{{.*}}, i32 %{{.*}}, ptr [[ARGS]], i64 %{{.*}}, ptr %
// LLVM-NEXT:   store volatile i8 1, ptr @_Z19__device_stub__stepif.id

// LLVM:      define internal void @__cuda_register_globals(ptr %0)
// LLVM-NEXT:   call i32 @__cudaRegisterFunction(ptr %0, ptr @_Z19__device_stub__stepif, ptr [[NAME]], ptr [[NAME]], i32 -1, ptr null, ptr null, ptr null, ptr null, ptr null)
// LLVM-NEXT:   ret void

// LLVM:      define internal void @__cuda_module_ctor()
// LLVM-NEXT:   [[H:%.*]] = call ptr @__cudaRegisterFatBinary(ptr @__cuda_fatbin_wrapper)
// LLVM-NEXT:   store ptr [[H]], ptr @__cuda_gpubin_handle
// LLVM-NEXT:   call void @__cuda_register_globals(ptr [[H]])
// LLVM-NEXT:   call void @__cudaRegisterFatBinaryEnd(ptr [[H]])
// LLVM-NEXT:   call i32 @atexit(ptr @__cuda_module_dtor)

// LLVM:      define internal void @__cuda_module_dtor()
// LLVM-NEXT:   [[H:%.*]] = load ptr, ptr @__cuda_gpubin_handle
// LLVM-NEXT:   call void @__cudaUnregisterFatBinary(ptr [[H]])
