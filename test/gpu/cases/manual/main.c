// An image from another object is registered by hand, twice over, and used on the per-thread stream.
#include "gpu_test.h"
#include "kernels.h"

int main(void) {
  rcir_launch_config config = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
  EXPECT(count_launch(&config) != cudaSuccess);

  for (int round = 0; round < 2; round++) {
    gpu_register();
    int *calls = calls_address();
    EXPECT(calls && *calls == 40);
    EXPECT_SUCCESS(count_launch(&config));
    EXPECT_SUCCESS(cudaStreamSynchronize(cudaStreamPerThread));
    EXPECT(*calls == 41);
    gpu_unregister();
  }
}
