// The host in C: it owns the memory, and launches through the generated header.
//
//   rcir build kernels.mlir --arch=sm_90 -o kernels.o --header=kernels.h
//   cc main.c kernels.o -lcudart       # for gfx90a: cc -DUSE_HIP main.c kernels.o -lamdhip64

#include "kernels.h"
#include <stdio.h>
#include <stdlib.h>

// The few functions used here, so that the example needs no header of the vendor's.
#ifdef USE_HIP
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif
int GPU(Malloc)(void **address, size_t size);
int GPU(Free)(void *address);
int GPU(Memcpy)(void *to, const void *from, size_t size, int kind);
const char *GPU(GetErrorString)(int status);

enum { TO_DEVICE = 1, TO_HOST = 2 };
enum { N = 1000, THREADS = 256 };

static void check(int status) {
  if (status != 0) {
    fprintf(stderr, "error: %s\n", GPU(GetErrorString)(status));
    exit(1);
  }
}

static float *to_device(const float *values) {
  void *copy;
  check(GPU(Malloc)(&copy, N * sizeof(float)));
  check(GPU(Memcpy)(copy, values, N * sizeof(float), TO_DEVICE));
  return copy;
}

int main(void) {
  static float x[N], y[N];
  for (int i = 0; i < N; i++) {
    x[i] = (float)i;
    y[i] = 1;
  }
  float *device_x = to_device(x), *device_y = to_device(y);

  rcir_launch_config config = {.grid = {(N + THREADS - 1) / THREADS, 1, 1}, .block = {THREADS, 1, 1}};
  check(saxpy_launch(&config, 2.0f, device_x, N, device_y, N));

  check(GPU(Memcpy)(y, device_y, sizeof y, TO_HOST));
  check(GPU(Free)(device_x));
  check(GPU(Free)(device_y));

  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += y[i] != 2 * x[i] + 1;
  printf("saxpy: %d of %d results are wrong\n", wrong, N);
  return wrong != 0;
}
