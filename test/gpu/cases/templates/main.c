// Two objects register one template kernel, and a third that only declares it launches it,
// first from a constructor.
#include "gpu_test.h"

int fill(int *place, int value);
static int *places;

__attribute__((constructor)) static void early(void) {
  EXPECT_SUCCESS(cudaMallocManaged((void **)&places, 2 * sizeof *places, cudaMemAttachGlobal));
  EXPECT_SUCCESS(fill(places, 6));
}

int main(void) {
  EXPECT_SUCCESS(fill(places + 1, 7));
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT(places[0] == 6 && places[1] == 7);
}
