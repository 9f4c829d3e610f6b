// Checks for the programs under cases/. A failed one ends the program with status 1.
#pragma once
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition, "is false", __FILE__, __LINE__)
#define EXPECT_SUCCESS(call) expect_success(call, #call, __FILE__, __LINE__)

static inline void expect(int holds, const char *text, const char *why, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, text, why);
    exit(1);
  }
}

static inline void expect_success(int status, const char *text, const char *file, int line) {
  expect(status == cudaSuccess, text, cudaGetErrorString((cudaError_t)status), file, line);
}
