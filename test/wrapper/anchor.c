// An archive member that holds only a constructor is linked when `-u` names its anchor.
// RUN: rm -f %t.a
// RUN: rcir-offload-wrapper --kind=cuda --emit=obj --anchor=keep_kernels \
// RUN:   %{root}/examples/hello/saxpy.fatbin -o %t.o
// RUN: llvm-ar rc %t.a %t.o

// RUN: clang %s %t.a %{link-trace} -o %t
// RUN: %t 2>&1 | count 0

// RUN: clang %s -u keep_kernels %t.a %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s
// RUN: clang %s -u keep_kernels %t.a %{link-trace} -fuse-ld=lld -Wl,--gc-sections -o %t
// RUN: %t 2>&1 | FileCheck %s
// CHECK: __cudaRegisterFunction saxpy in image#1

// RUN: rcir-offload-wrapper --kind=openmp --anchor=keep_kernels %s -o - | llvm-nm --extern-only --defined-only - \
// RUN:   | FileCheck %s --check-prefix=BITCODE
// BITCODE: keep_kernels
#include "Inputs/entry.h"

char key;
ENTRY(kernel, CUDA, PLAIN, &key, "saxpy");

int main(void) {}
