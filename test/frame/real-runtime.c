// A fatbin from nvcc goes through rcir into a program that links with the real libcudart.
// The program registers, launches and unregisters; with no GPU, the launch gives an error status.
// RUN: rm -rf %t && mkdir %t && cp %{root}/examples/hello/hello.mlir %t
// RUN: %{nvcc} -fatbin -arch=sm_90 %{root}/examples/hello/saxpy.cu -o %t/saxpy.fatbin
// DEFINE: %{style} =
// DEFINE: %{check} = rcir build %t/hello.mlir --style=%{style} -o %t/hello.o \
// DEFINE:   && %{cuobjdump} -symbols %t/hello.o | FileCheck %s --check-prefix=IMAGE \
// DEFINE:   && clang -I%{cuda}/include %s %t/hello.o %{link-cudart} -o %t/shared \
// DEFINE:   && env CUDA_VISIBLE_DEVICES= %t/shared | FileCheck %s \
// DEFINE:   && clang -I%{cuda}/include %s %t/hello.o %{cuda}/lib/libcudart_static.a -o %t/static \
// DEFINE:   && env CUDA_VISIBLE_DEVICES= %t/static | FileCheck %s
// REDEFINE: %{style} = clang
// RUN: %{check}
// REDEFINE: %{style} = compact
// RUN: %{check}
// IMAGE: STO_ENTRY saxpy
// CHECK: {{cudaErrorInsufficientDriver|cudaErrorNoDevice}}
#include <cuda_runtime_api.h>
#include <stdio.h>

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream);
void saxpy(float a, const float *x, float *y, int n);

int main(void) {
  if (__cudaPushCallConfiguration((dim3){1, 1, 1}, (dim3){1, 1, 1}, 0, NULL) == 0)
    saxpy(2, NULL, NULL, 0);
  puts(cudaGetErrorName(cudaGetLastError()));
}
