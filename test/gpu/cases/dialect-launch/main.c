// A strided memref through its launcher, a device global, and large dynamic shared memory.
#include "gpu_test.h"
#include "kernels.h"

typedef struct {
  int32_t *allocated, *aligned;
  int64_t offset, size, stride;
} vector;

void _mlir_ciface_reverse_often(vector *values, int64_t times);

int main(void) {
  int32_t addend, *matrix;
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(&addend, addend_address(), sizeof addend, 0, cudaMemcpyDeviceToHost));
  EXPECT(addend == 5);

  // Rows 1 and 2, columns 3 to 6, of 4 x 8.
  EXPECT_SUCCESS(cudaMallocManaged((void **)&matrix, 32 * sizeof *matrix, cudaMemAttachGlobal));
  for (int i = 0; i < 32; i++)
    matrix[i] = i;
  rcir_launch_config config = {.grid = {2, 1, 1}, .block = {4, 1, 1}};
  EXPECT_SUCCESS(add_launch(&config, matrix, 11, 2, 4, 8));
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  for (int i = 0; i < 32; i++)
    EXPECT(matrix[i] == i + (i / 8 >= 1 && i / 8 <= 2 && i % 8 >= 3 && i % 8 <= 6 ? 5 : 0));

  int32_t values[32];
  for (int i = 0; i < 32; i++)
    values[i] = i;
  _mlir_ciface_reverse_often(&(vector){values, values, 0, 32, 1}, 101);
  for (int i = 0; i < 32; i++)
    EXPECT(values[i] == 31 - i);
}
