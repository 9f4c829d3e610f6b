// Device, constant and managed variables, and a struct passed by value to a stub.
#include "gpu_test.h"

typedef struct {
  char sign;
  double weight;
  int index;
} Term;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream);
void __device_stub__accumulate(short scale, Term term);
extern double total;
extern int taps[4], *calls;

int main(void) {
  EXPECT_SUCCESS(cudaMemcpyToSymbol(taps, (int[]){2, 3, 5, 7}, sizeof taps, 0, cudaMemcpyHostToDevice));
  EXPECT(calls && *calls == 40);
  *calls += 1;

  EXPECT_SUCCESS(__cudaPushCallConfiguration((dim3){1, 1, 1}, (dim3){1, 1, 1}, 0, NULL));
  __device_stub__accumulate(-4, (Term){1, 0.5, 3});
  EXPECT_SUCCESS(cudaGetLastError());
  EXPECT_SUCCESS(cudaDeviceSynchronize());

  double result;
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(&result, &total, sizeof result, 0, cudaMemcpyDeviceToHost));
  EXPECT(result == -14);
  EXPECT(*calls == 42);
}
