// Relocatable device code: a kernel in one object calls a function in another.
#include "callee.h"
#include "caller.h"
#include "gpu_test.h"

int main(void) {
  rcir_launch_config config = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
  EXPECT_SUCCESS(set_factor_launch(&config, 6));
  EXPECT_SUCCESS(apply_launch(&config, 7));

  int result;
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(&result, result_address(), sizeof result, 0, cudaMemcpyDeviceToHost));
  EXPECT(result == 42);
}
