// nvcc's own host code runs on the tracing runtime, linked or preloaded.
// RUN: %{nvcc} -arch=sm_90 -c %s -o %t.o
// RUN: clang++ %t.o %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s --match-full-lines
// RUN: clang++ %t.o %{link-cudart} -o %t.real
// RUN: env LD_PRELOAD=%{bin}/librcir_trace.so %t.real 2>&1 | FileCheck %s --match-full-lines
#include <cstdio>

struct Span {
  float *data;
  int first, count;
};

__constant__ int taps[4];
__managed__ int limit = 41;
extern "C" __global__ void scale(char c, short s, float f, double d, float *p, Span span) {
  *p = taps[c] + limit;
}

// CHECK: __cudaRegisterFatBinary image#1 ({{.*}}sm_90{{.*}})
// CHECK-NEXT: __cudaRegisterFunction scale in image#1
// CHECK-NEXT: __cudaRegisterVar taps in image#1 size=16 constant
// CHECK-NEXT: __cudaRegisterManagedVar limit in image#1 size=4
// CHECK-NEXT: __cudaRegisterFatBinaryEnd image#1

int main() {
  float *p;
  cudaStream_t stream;
  cudaMalloc(&p, 64);
  cudaStreamCreate(&stream);
  scale<<<dim3(2, 3), 32, 16, stream>>>(1, -2, 1.5f, 2.0, p + 4, {p, 5, 6});
  // CHECK-NEXT: cudaMalloc device#1 size=64
  // CHECK-NEXT: cudaStreamCreate stream#1
  // CHECK-NEXT: __cudaLaunchKernel scale in image#1 grid=(2,3,1) block=(32,1,1) shared=16 stream=stream#1 args=(0x01, 0xfffe, 0x3fc00000, 0x4000000000000000, device#1+16, {device#1 0500000006000000})

  printf("limit %d\n", limit);
  // CHECK-NEXT: __cudaInitModule image#1
  // CHECK-NEXT: limit 41

  int seven = 7, copy[4];
  cudaMemcpyToSymbol(taps, &seven, 4, 8);
  cudaMemcpyFromSymbol(copy, taps, sizeof copy);
  printf("taps %d %d %d %d\n", copy[0], copy[1], copy[2], copy[3]);
  cudaMemcpyToSymbol(taps, copy, 16, 4);
  cudaMemcpyToSymbol(seven, copy, 4);
  // CHECK-NEXT: cudaMemcpyToSymbol to=&taps+8 from=host size=4
  // CHECK-NEXT: cudaMemcpyFromSymbol to=host from=&taps size=16
  // CHECK-NEXT: taps 0 0 7 0
  // CHECK-NEXT: cudaMemcpyToSymbol to=&taps+4 from=host size=16 -> 1 (invalid argument)
  // CHECK-NEXT: cudaMemcpyToSymbol -> 13 (invalid device symbol)

  cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributeClusterDimension}, {cudaLaunchAttributeCooperative}};
  attributes[0].val.clusterDim = {2, 1, 1};
  attributes[1].val.cooperative = 1;
  cudaLaunchConfig_t config = {4, 8, 0, cudaStreamPerThread, attributes, 2};
  cudaLaunchKernelEx(&config, scale, 0, 0, 0, 0, nullptr, Span{});
  config.gridDim = 3;
  cudaLaunchKernelEx(&config, scale, 0, 0, 0, 0, nullptr, Span{});
  // CHECK-NEXT: cudaLaunchKernelExC scale in image#1 grid=(4,1,1) block=(8,1,1) shared=0 stream=per-thread cluster=(2,1,1) cooperative args=({{.*}})
  // CHECK-NEXT: cudaLaunchKernelExC scale {{.*}} -> 912 (invalid cluster size)

  scale<<<1, 1025>>>(0, 0, 0, 0, p, {});
  scale<<<1, 1, 65536>>>(0, 0, 0, 0, p, {});
  cudaFuncSetAttribute(scale, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  scale<<<1, 1, 65536>>>(0, 0, 0, 0, p, {});
  // CHECK-NEXT: __cudaLaunchKernel scale {{.*}} -> 9 (invalid configuration argument)
  // CHECK-NEXT: __cudaLaunchKernel scale {{.*}} -> 1 (invalid argument)
  // CHECK-NEXT: cudaFuncSetAttribute scale in image#1 attribute=8 value=65536
  // CHECK-NEXT: __cudaLaunchKernel scale {{.*}} shared=65536 {{[^>]*}}

  cudaLaunchKernel((void *)puts, 1, 1, nullptr, 0, nullptr);
  printf("last: %s\n", cudaGetErrorString(cudaGetLastError()));
  printf("then: %s\n", cudaGetErrorString(cudaGetLastError()));
  // CHECK-NEXT: cudaLaunchKernel <unregistered> -> 98 (invalid device function)
  // CHECK-NEXT: last: invalid device function
  // CHECK-NEXT: then: no error
}
// CHECK-NEXT: __cudaUnregisterFatBinary image#1
