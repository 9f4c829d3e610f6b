// Launches one kernel through its launcher, and through its stub as `<<<…>>>` would.
#include "gpu_test.h"
#include "hello.h"

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream);
void __device_stub__saxpy(float a, const float *x, float *y, int n);

enum { N = 1000 };

int main(void) {
  float x[N], y[N];
  for (int i = 0; i < N; i++)
    x[i] = i, y[i] = 1;

  void *device_x, *device_y;
  EXPECT_SUCCESS(cudaMalloc(&device_x, sizeof x));
  EXPECT_SUCCESS(cudaMalloc(&device_y, sizeof y));
  EXPECT_SUCCESS(cudaMemcpy(device_x, x, sizeof x, cudaMemcpyHostToDevice));
  EXPECT_SUCCESS(cudaMemcpy(device_y, y, sizeof y, cudaMemcpyHostToDevice));

  rcir_launch_config config = {.grid = {4, 1, 1}, .block = {256, 1, 1}};
  EXPECT_SUCCESS(saxpy_launch(&config, 2.0f, device_x, device_y, N));

  EXPECT_SUCCESS(__cudaPushCallConfiguration((dim3){8, 1, 1}, (dim3){128, 1, 1}, 0, NULL));
  __device_stub__saxpy(3.0f, device_x, device_y, N);
  EXPECT_SUCCESS(cudaGetLastError());

  EXPECT_SUCCESS(cudaMemcpy(y, device_y, sizeof y, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; i++)
    EXPECT(y[i] == 5 * x[i] + 1);
}
