// nvcc compiles this against declarations alone.
#include "../kernels.cuh"

extern "C" void launch(double *sum) {
  plain<<<2, 3, 16>>>(sum, -5);
  shape::area<<<1, 1>>>(sum, {1, 2, 3, 4}, {0.5, 7, 8});
  add<<<1, 1>>>(sum, 100);

  short value = 9;
  void *args[] = {&sum, &value};
  cudaLaunchKernel(plain, 1, 1, args);
}
