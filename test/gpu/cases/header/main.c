// A fatbin straight to an object and a header: opaque arguments, variables, much shared memory.
#include "gpu_test.h"
#include "kernels.h"

static total_type total(void) {
  total_type value;
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(&value, total_address(), sizeof value, 0, cudaMemcpyDeviceToHost));
  return value;
}

int main(void) {
  rcir_launch_config config = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
  struct { char sign; double weight; } term = {1, 0.5};
  _Alignas(64) int line[16] = {10};
  EXPECT_SUCCESS(accumulate_launch(&config, -4, &term, line));
  EXPECT(total() == 8);
  EXPECT(*(calls_type *)calls_address() == 41);

  config.shared_bytes = 60000;
  EXPECT(use_shared_launch(&config, 14999) != cudaSuccess);
  EXPECT_SUCCESS(cudaFuncSetAttribute(use_shared_handle(), cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  EXPECT_SUCCESS(use_shared_launch(&config, 14999));
  EXPECT(total() == 14999);
}
