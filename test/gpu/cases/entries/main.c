// LLVM's wrapper holds the image, and registers the offload entries that rcir wrote.
#include "gpu_test.h"
#include "kernels.h"

int main(void) {
  int taps[] = {10, 20, 30, 40}, total;
  EXPECT_SUCCESS(cudaMemcpyToSymbol(taps_address(), taps, sizeof taps, 0, cudaMemcpyHostToDevice));
  rcir_launch_config config = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
  EXPECT_SUCCESS(accumulate_launch(&config, 3));
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(&total, total_address(), sizeof total, 0, cudaMemcpyDeviceToHost));
  EXPECT(total == 42);
}
