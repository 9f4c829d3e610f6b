// CUDA entries that LLVM's wrapper gets wrong: a managed variable is registered in NVIDIA's form, and
// surfaces and textures do not break the link with a libcudart that has neither.
// RUN: echo '__managed__ int limit = 41;' > %t.cu
// RUN: %{nvcc} -fatbin -arch=sm_90 %t.cu -o %t.fatbin
// RUN: rcir-offload-wrapper --kind=cuda --emit=obj %t.fatbin -o %t.o
// RUN: clang %s %t.o %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s --match-full-lines
// RUN: clang %s %t.o %{link-cudart} -o %t.real
// RUN: env CUDA_VISIBLE_DEVICES= %t.real

// The entries survive section garbage collection.
// RUN: clang %s %t.o %{link-trace} -fuse-ld=lld -Wl,--gc-sections -o %t
// RUN: %t 2>&1 | FileCheck %s --match-full-lines

// CHECK: __cudaRegisterManagedVar limit in image#1 size=4
// CHECK: __cudaRegisterFatBinaryEnd image#1
// CHECK-NEXT: __cudaInitModule image#1
// CHECK-NEXT: limit 41
#include "Inputs/entry.h"
#include <stdio.h>

int *limit, initial_limit, canvas, volume;

ENTRY(managed, CUDA, MANAGED, &initial_limit, "limit", sizeof(int), _Alignof(int), &limit);
ENTRY(surface, CUDA, SURFACE, &canvas, "canvas", sizeof(int), 2);
ENTRY(texture, CUDA, TEXTURE, &volume, "volume", sizeof(int), 3);

int main(void) {
  if (limit)
    printf("limit %d\n", *limit);
}
