// Each way of passing a parameter, from a C caller through the stub to the device.
#include "gpu_test.h"
#include "types.h"

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream);
void __device_stub__spread(PARAMETERS);

int main(void) {
  double expected[] = {1, 200, 3, 4, 0.5, 6, 7, 8, 9, -10}, *out;
  EXPECT_SUCCESS(cudaMallocManaged((void **)&out, sizeof expected, cudaMemAttachGlobal));

  EXPECT_SUCCESS(__cudaPushCallConfiguration((dim3){1, 1, 1}, (dim3){1, 1, 1}, 0, NULL));
  __device_stub__spread(out, true, 200, (__int128)3 << 64 | 4, (float4){.w = 0.5}, (Packed){.count = 6},
                        (Nested){.inner.y = 7, .tail[2] = 8}, (dim3){.z = 9}, -10);
  EXPECT_SUCCESS(cudaGetLastError());
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  for (size_t i = 0; i < sizeof expected / sizeof *out; i++)
    EXPECT(out[i] == expected[i]);
}
