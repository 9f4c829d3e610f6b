// A host file from nvcc launches kernels that rcir's object defines.
#include "gpu_test.h"

void launch(double *sum);

int main(void) {
  double *sum;
  EXPECT_SUCCESS(cudaMallocManaged((void **)&sum, sizeof *sum, cudaMemAttachGlobal));
  *sum = 0;
  launch(sum);
  EXPECT_SUCCESS(cudaGetLastError());
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT(*sum == 6 * -5 + (4 + 28) + 100 + 9);
}
