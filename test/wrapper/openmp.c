// OpenMP programs really run on libomptarget's host plugin.
// RUN: rm -rf %t && mkdir %t && cd %t

// Each unit gives N.o for the host, N.so as its bare image, and N.img as that in an OffloadBinary.
// DEFINE: %{n} =
// DEFINE: %{unit} = cp %S/Inputs/target-region.c %{n}.c \
// DEFINE:   && clang -fopenmp -fopenmp-targets=%{triple} -fPIC -DSTART=%{n} -c %{n}.c -o %{n}.o \
// DEFINE:   && llvm-offload-binary %{n}.o --image=file=%{n}.device.o,triple=%{triple} \
// DEFINE:   && clang -shared %{n}.device.o -o %{n}.so \
// DEFINE:   && llvm-offload-binary -o %{n}.img --image=file=%{n}.so,triple=%{triple},kind=openmp
// REDEFINE: %{n} = 40
// RUN: %{unit}
// REDEFINE: %{n} = 50
// RUN: %{unit}
// DEFINE: %{run} = %{link-openmp} -w -o program && env OMP_TARGET_OFFLOAD=mandatory ./program

// One image: as bitcode and as an object, in a container and bare.
// RUN: rcir-offload-wrapper --kind=openmp 40.img -o one.bc
// RUN: clang %s 40.o one.bc %{run} | FileCheck %s --check-prefix=ONE
// RUN: rcir-offload-wrapper --kind=openmp 40.img --emit=obj -o one.o
// RUN: clang %s 40.o one.o %{run} | FileCheck %s --check-prefix=ONE
// RUN: rcir-offload-wrapper --kind=openmp 40.so --emit=obj -o bare.o
// RUN: clang %s 40.o bare.o %{run} | FileCheck %s --check-prefix=ONE
// ONE: {{^}}42{{$}}

// The fallback gives another answer.
// RUN: env OMP_TARGET_OFFLOAD=disabled ./program | FileCheck %s --check-prefix=FALLBACK
// FALLBACK: {{^}}3{{$}}

// Several images, of which only the second suits this machine.
// RUN: echo 'for a GPU' > other
// RUN: llvm-offload-binary -o other.img --image=file=other,triple=amdgcn-amd-amdhsa,arch=gfx90a,kind=openmp
// RUN: rcir-offload-wrapper --kind=openmp other.img 40.img other.img -o several.bc
// RUN: clang %s 40.o several.bc %{run} | FileCheck %s --check-prefix=ONE
// RUN: rcir-offload-wrapper --kind=openmp other.img 40.img other.img --emit=obj -o several.o
// RUN: clang %s 40.o several.o %{run} | FileCheck %s --check-prefix=ONE

// A shared library with an image of its own, beside the program's.
// RUN: rcir-offload-wrapper --kind=openmp 50.img --emit=obj -o library.o
// RUN: clang -shared 50.o library.o %{link-openmp} -o library.so
// RUN: clang -DLIBRARY %s 40.o one.o ./library.so %{run} | FileCheck %s --check-prefixes=ONE,LIBRARY
// LIBRARY-NEXT: {{^}}52{{$}}
#include <stdio.h>

int sum40(void), sum50(void);

int main(void) {
  printf("%d\n", sum40());
#ifdef LIBRARY
  printf("%d\n", sum50());
#endif
}
