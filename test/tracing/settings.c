// RUN: clang -I%{cuda}/include %s %{link-trace} -o %t

// RUN: rm -f %t.log
// RUN: env RCIR_TRACE_FILE=%t.log RCIR_TRACE_FAIL=cudaMalloc:2=2,cudaDeviceSynchronize %t 2>&1 \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=cuda
// CHECK: 0 2 0 999
// RUN: FileCheck %s --check-prefix=LOG < %t.log
// LOG: cudaMalloc device#1
// LOG-NEXT: cudaMalloc -> 2 (out of memory)
// LOG-NEXT: cudaMalloc device#2
// LOG-NEXT: cudaDeviceSynchronize -> 999 (unknown error)

// RUN: not env RCIR_TRACE_FAIL=cudaMalloc:x %t 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: RCIR_TRACE_FAIL is 'cudaMalloc:x', not a list of NAME[:NTH][=STATUS]
// RUN: not env RCIR_TRACE_FILE=%S %t 2>&1 | FileCheck %s --check-prefix=FOLDER
// FOLDER: error: cannot write '{{.*}}': Is a directory
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  void *memory;
  for (int i = 0; i < 3; i++)
    printf("%d ", cudaMalloc(&memory, 1));
  printf("%d\n", cudaDeviceSynchronize());
}
