// As much of the CUDA and HIP headers as clang needs to compile kernels and launches.
#pragma once
#include <stddef.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))

#ifdef __HIP__
#define RUNTIME(name) hip##name
#define INTERNAL(name) __hip##name
#else
#define RUNTIME(name) cuda##name
#define INTERNAL(name) __cuda##name
#endif

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

extern "C" {
int RUNTIME(LaunchKernel)(const void *, dim3, dim3, void **, size_t, void *);
int RUNTIME(GetSymbolSize)(size_t *, const void *);
int INTERNAL(PushCallConfiguration)(dim3, dim3, size_t = 0, void * = nullptr);
}
