// RUN: rcir-opt --lower-prepare=triple=x86_64-linux-gnu %s -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=rcir. < %t.mlir
// RUN: mlir-translate --mlir-to-llvmir %t.mlir | FileCheck %s --check-prefix=LLVM --implicit-check-not=cuda

rcir.fatbin @amd hip bytes "GPU binary would be here."
rcir.kernel @_ZN2ns6kernelEv in @amd as "device name" : () -> ()

// CHECK-LABEL: llvm.func @_ZN2ns21__device_stub__kernelEv()
// CHECK:         llvm.mlir.addressof @_ZN2ns6kernelEv
// CHECK:         llvm.call @hipLaunchKernel
// CHECK:       llvm.mlir.global external constant @_ZN2ns6kernelEv()
// CHECK-NEXT:    llvm.mlir.addressof @_ZN2ns21__device_stub__kernelEv
// CHECK-LABEL: llvm.func internal @__hip_register_globals
// CHECK-LABEL: llvm.func internal @__hip_module_ctor
// CHECK:         llvm.cond_br
// CHECK-LABEL: llvm.func internal @__hip_module_dtor
// CHECK:         llvm.cond_br

// LLVM-DAG: @_ZN2ns6kernelEv = constant ptr @_ZN2ns21__device_stub__kernelEv, align 8
// LLVM-DAG: @__hip_fatbin_str = private constant [25 x i8] c"GPU binary would be here.", section ".hip_fatbin", align 4096
// LLVM-DAG: @__hip_fatbin_wrapper = internal constant {{.*}} { i32 1212764230, i32 1, ptr @__hip_fatbin_str, ptr null }, section ".hipFatBinSegment", align 8
// LLVM-DAG: @__hip_gpubin_handle = internal global ptr null, align 8
// LLVM-DAG: [[NAME:@.*]] = private unnamed_addr constant [12 x i8] c"device name\00"

// LLVM:      define void @_ZN2ns21__device_stub__kernelEv()
// LLVM-NEXT:   alloca [1 x ptr], align 16
// LLVM:        call i32 @hipLaunchKernel(ptr @_ZN2ns6kernelEv,
// LLVM-NEXT:   ret void

// LLVM:      define internal void @__hip_register_globals(ptr %0)
// LLVM-NEXT:   call i32 @__hipRegisterFunction(ptr %0, ptr @_ZN2ns6kernelEv, ptr [[NAME]], ptr [[NAME]], i32 -1,

// LLVM:      define internal void @__hip_module_ctor()
// LLVM-NEXT:   [[OLD:%.*]] = load ptr, ptr @__hip_gpubin_handle
// LLVM-NEXT:   [[IS_NULL:%.*]] = icmp eq ptr [[OLD]], null
// LLVM-NEXT:   br i1 [[IS_NULL]], label %[[REGISTER:.*]], label %[[REST:.*]]
// LLVM:      [[REGISTER]]:
// LLVM-NEXT:   [[NEW:%.*]] = call ptr @__hipRegisterFatBinary(ptr @__hip_fatbin_wrapper)
// LLVM-NEXT:   store ptr [[NEW]], ptr @__hip_gpubin_handle
// LLVM:      [[REST]]:
// LLVM-NEXT:   [[H:%.*]] = load ptr, ptr @__hip_gpubin_handle
// LLVM-NEXT:   call void @__hip_register_globals(ptr [[H]])
// LLVM-NEXT:   call i32 @atexit(ptr @__hip_module_dtor)

// LLVM:      define internal void @__hip_module_dtor()
// LLVM-NEXT:   [[H:%.*]] = load ptr, ptr @__hip_gpubin_handle
// LLVM-NEXT:   icmp ne ptr [[H]], null
// LLVM:        call void @__hipUnregisterFatBinary(ptr [[H]])
// LLVM-NEXT:   store ptr null, ptr @__hip_gpubin_handle
