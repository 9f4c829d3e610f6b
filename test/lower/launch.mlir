// RUN: rcir-opt --lower-prepare=triple=x86_64-linux-gnu %s | mlir-translate --mlir-to-llvmir | FileCheck %s
// RUN: rcir-opt --lower-prepare=default-stream=per-thread %s | FileCheck %s --check-prefix=THREAD

rcir.fatbin @gpu cuda bytes "A"
rcir.fatbin @amd hip bytes "B"
rcir.kernel @k in @gpu : (ui32, !llvm.struct<(i1, !rcir.aligned<f32, 16>)>, !rcir.opaque<8, 8>) -> ()
rcir.kernel @none in @gpu : () -> ()
rcir.kernel @j in @amd : () -> ()

// THREAD-DAG: llvm.call @cudaLaunchKernel_ptsz(
// THREAD-DAG: llvm.call @cudaLaunchKernelExC_ptsz(
// THREAD-DAG: llvm.call @hipLaunchKernel_spt(

// CHECK-LABEL: define i32 @host(
// CHECK-NEXT:    [[STATUS:%.*]] = call i32 @__cuda_launch.0(ptr @k, i32 %0, {{.*}}, i64 0, ptr null, i32 %0, { i1, float } %2, ptr %3)
// CHECK-NEXT:    call i32 @__cuda_launch.1(ptr @__device_stub__none, {{.*}}, i64 %1, ptr %3, i32 %0, i32 %0, i32 %0)
// CHECK-NEXT:    call i32 @__hip_launch.2(ptr @j,
// CHECK-NEXT:    [[HANDLE:%.*]] = load ptr, ptr @__hip_gpubin_handle
// CHECK-NEXT:    store ptr [[HANDLE]], ptr %3
// CHECK-NEXT:    store ptr @j, ptr %3
// CHECK-NEXT:    ret i32 [[STATUS]]
llvm.func @host(%n: i32, %bytes: i64, %s: !llvm.struct<(i1, f32)>, %p: !llvm.ptr) -> i32 {
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n) args(%n, %s, %p : i32, !llvm.struct<(i1, f32)>, !llvm.ptr)
  %1 = rcir.launch @none blocks(%n, %n, %n) threads(%n, %n, %n) clusters(%n, %n, %n) shared(%bytes) stream(%p)
  %2 = rcir.launch @j blocks(%n, %n, %n) threads(%n, %n, %n)
  %3 = rcir.fatbin_handle @amd : !llvm.ptr
  llvm.store %3, %p : !llvm.ptr, !llvm.ptr
  %4 = rcir.kernel_handle @j : !llvm.ptr
  llvm.store %4, %p : !llvm.ptr, !llvm.ptr
  llvm.return %0 : i32
}

// The struct is stored with C's layout, and the opaque bytes stay where they are.
// CHECK-LABEL: define internal i32 @__cuda_launch.0(
// CHECK:         [[STRUCT:%.*]] = alloca [33 x i8], align 16
// CHECK:         store i8 %{{.*}}, ptr [[STRUCT]]
// CHECK:         [[MEMBER:%.*]] = getelementptr i8, ptr [[STRUCT]], i32 16
// CHECK-NEXT:    store float %{{.*}}, ptr [[MEMBER]]
// CHECK:         store ptr %11, ptr
// CHECK:         [[STATUS:%.*]] = call i32 @cudaLaunchKernel(ptr %0,
// CHECK-NEXT:    ret i32 [[STATUS]]

// CHECK-LABEL: define internal i32 @__cuda_launch.1(
// CHECK:         call i32 @__cuda_launch_configured.{{.*}}(ptr %0,
