// What C needs to launch a kernel under either runtime, which -DRUNTIME names.
#pragma once
#include <stddef.h>

#define JOIN(a, b, c) a##b##c
#define NAME(a, b, c) JOIN(a, b, c)

typedef struct {
  unsigned x, y, z;
} dim3;

typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  void *stream;
  unsigned cluster[3], flags;
} config;

static const config one = {{1, 1, 1}, {1, 1, 1}};

#ifdef __cplusplus
extern "C" {
#endif
int NAME(__, RUNTIME, PushCallConfiguration)(dim3, dim3, size_t, void *);
int NAME(, RUNTIME, LaunchKernel)(const void *, dim3, dim3, void **, size_t, void *);
int NAME(, RUNTIME, MemcpyToSymbol)(const void *, const void *, size_t, size_t, int);
#ifdef __cplusplus
}
#endif

// What `kernel<<<1, 1>>>(...)` does.
#define CHEVRONS(kernel, ...) \
  (NAME(__, RUNTIME, PushCallConfiguration)(one.grid, one.block, 0, 0), __device_stub__##kernel(__VA_ARGS__))

static inline void launch_by_key(const void *key, int value) {
  NAME(, RUNTIME, LaunchKernel)(key, one.grid, one.block, (void *[]){&value}, 0, 0);
}

// A kernel's own symbol is a function under CUDA, and a variable under HIP.
#define KEY_cuda(kernel) void kernel(int)
#define KEY_hip(kernel) extern void (*const kernel)(int)
#define DECLARE_KEY NAME(KEY_, RUNTIME, )
