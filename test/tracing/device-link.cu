// Relocatable device code registers through the stub that `nvcc -dlink` compiles.
// RUN: %{nvcc} -arch=sm_90 -dc --default-stream per-thread %s -o %t.o
// RUN: %{nvcc} -arch=sm_90 -dlink %t.o -o %t.link.o
// RUN: clang++ %t.o %t.link.o %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s

extern "C" __global__ void mark(int value) {}

int main() { mark<<<1, 2>>>(3); }

// CHECK: __cudaRegisterFatBinary image#1
// CHECK-NEXT: __cudaRegisterFunction mark in image#1
// CHECK-NEXT: __cudaRegisterFatBinaryEnd image#1
// CHECK-NEXT: __cudaLaunchKernel_ptsz mark in image#1 {{.*}} args=(0x00000003)
// CHECK-NEXT: __cudaUnregisterFatBinary image#1
