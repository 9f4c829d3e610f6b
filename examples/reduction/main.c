// Calls the function @sum of kernels.mlir. The same file serves CUDA and HIP.
//
//   rcir build kernels.mlir --arch=sm_90 -o kernels.o
//   cc main.c kernels.o -lcudart       # for gfx90a: -lamdhip64

#include <stdint.h>
#include <stdio.h>

// memref<?xi32>, as a function with llvm.emit_c_interface takes it.
typedef struct {
  int32_t *allocated, *aligned;
  int64_t offset, size, stride;
} vector;

int32_t _mlir_ciface_sum(const vector *values);

enum { N = 10000 };

int main(void) {
  static int32_t values[N];
  int32_t expected = 0;
  for (int i = 0; i < N; i++) {
    values[i] = i % 97 - 20;
    expected += values[i];
  }
  int32_t sum = _mlir_ciface_sum(&(vector){values, values, 0, N, 1});
  printf("reduction: the sum is %d, and should be %d\n", sum, expected);
  return sum != expected;
}
