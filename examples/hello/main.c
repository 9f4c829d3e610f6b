#include "hello.h" // written by `rcir build --header`
#include <stdio.h>

// From cuda_runtime_api.h, so that the example builds without the toolkit.
int cudaMalloc(void **pointer, size_t size);
int cudaFree(void *pointer);

int main(void) {
  enum { N = 1024 };
  void *x, *y;
  if (cudaMalloc(&x, N * sizeof(float)) || cudaMalloc(&y, N * sizeof(float))) {
    fputs("cannot allocate device memory\n", stderr);
    return 1;
  }

  rcir_launch_config config = {.grid = {N / 256, 1, 1}, .block = {256, 1, 1}};
  int status = saxpy_launch(&config, 2.0f, x, y, N);
  printf("saxpy_launch returned %d\n", status);

  cudaFree(x);
  cudaFree(y);
  return status;
}
