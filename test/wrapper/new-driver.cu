// Objects from clang's new offload driver give the same trace through rcir's wrapper as through LLVM's.

// DEFINE: %{host} = clang++ --offload-new-driver -fgpu-rdc --offload-host-only -nogpuinc -nogpulib -w -I%{root}/test/Inputs
// DEFINE: %{kind} =
// DEFINE: %{run} = clang++ -w %t.cuda.o %t.hip.o %t.main.o %{link-trace} -o %t
// DEFINE: %{compare} = llvm-offload-wrapper --kind=%{kind} %t.%{kind} -o %t.bc \
// DEFINE:   && %{run} %t.bc && %t 2> %t.expected \
// DEFINE:   && rcir-offload-wrapper --kind=%{kind} %t.%{kind} -o %t.bc \
// DEFINE:   && %{run} %t.bc && %t 2> %t.trace && diff %t.expected %t.trace \
// DEFINE:   && rcir-offload-wrapper --kind=%{kind} %t.%{kind} --emit=obj -o %t.o \
// DEFINE:   && %{run} %t.o && %t 2> %t.trace && diff %t.expected %t.trace

// Both objects are in each link, so each wrapper must skip the other's entries.
// RUN: %{host} -x cuda -Xclang -target-sdk-version=12.3 -c %s -o %t.cuda.o
// RUN: %{host} -x hip --offload-arch=gfx90a -c %s -o %t.hip.o
// RUN: echo 'void cudaWork(), hipWork(); int main() { cudaWork(); hipWork(); }' \
// RUN:   | clang++ -x c++ -c - -o %t.main.o

// RUN: %{nvcc} -fatbin -arch=sm_90 %s -o %t.cuda
// REDEFINE: %{kind} = cuda
// RUN: %{compare}
// RUN: FileCheck %s --check-prefix=CUDA < %t.trace

// RUN: clang++ -x hip --offload-device-only --offload-arch=gfx90a -nogpuinc -nogpulib \
// RUN:   -I%{root}/test/Inputs %s -o %t.hip
// REDEFINE: %{kind} = hip
// RUN: %{compare}
// RUN: FileCheck %s --check-prefix=HIP < %t.trace

#ifdef __NVCC__
#define RUNTIME(name) cuda##name
#else
#include "offload.h"
#endif

namespace RUNTIME(Unit) {
__device__ double total;
__constant__ int taps[5];
__global__ void idle() {}
template <class T> __global__ void add(T amount, char tap) { total += amount * taps[tap]; }

#ifdef __HIP__
template <class T, int Dimensions> struct __attribute__((device_builtin_surface_type)) Surface { int id; };
template <class T, int Dimensions, int Normalized>
struct __attribute__((device_builtin_texture_type)) Texture { int id; };

__managed__ long limit = 41;
Surface<void, 2> canvas;
Texture<float, 3, 1> volume;
#endif
} // namespace RUNTIME(Unit)

void RUNTIME(Work)() {
  using namespace RUNTIME(Unit);
  size_t size;
  RUNTIME(GetSymbolSize)(&size, &taps);
  idle<<<1, 2>>>();
  add<<<3, 4>>>(1.5f, 2);
#ifdef __HIP__
  if (RUNTIME(GetSymbolSize)(&size, &taps) == 0) // else nothing has given `limit` its storage
    add<<<5, 6>>>(limit, 0);
#endif
}

// CUDA: __cudaRegisterFatBinary image#1 (
// CUDA-DAG: __cudaRegisterFunction _ZN8cudaUnit4idleEv in image#1
// CUDA-DAG: __cudaRegisterVar _ZN8cudaUnit5totalE in image#1 size=8{{$}}
// CUDA-DAG: __cudaRegisterVar _ZN8cudaUnit4tapsE in image#1 size=20 constant
// CUDA: __cudaRegisterFatBinaryEnd image#1
// CUDA-NEXT: cudaGetSymbolSize &_ZN8cudaUnit4tapsE
// CUDA-NEXT: cudaLaunchKernel _ZN8cudaUnit4idleEv {{.*}} args=(){{$}}
// CUDA-NEXT: cudaLaunchKernel _ZN8cudaUnit3addIfEEvT_c {{.*}} args=(0x3fc00000, 0x02){{$}}
// CUDA: hipLaunchKernel <unregistered>
// CUDA: __cudaUnregisterFatBinary image#1

// HIP: __hipRegisterFatBinary image#1 (code-object gfx90a)
// HIP-DAG: __hipRegisterVar _ZN7hipUnit4tapsE in image#1 size=20 constant
// HIP-DAG: __hipRegisterManagedVar _ZN7hipUnit5limitE in image#1 size=8 align=8
// HIP-DAG: __hipRegisterSurface _ZN7hipUnit6canvasE in image#1 dimensions=2
// HIP-DAG: __hipRegisterTexture _ZN7hipUnit6volumeE in image#1 dimensions=3 normalized
// HIP: cudaLaunchKernel <unregistered>
// HIP: hipLaunchKernel _ZN7hipUnit3addIlEEvT_c {{.*}} args=(0x0000000000000029, 0x00){{$}}
// HIP-NEXT: __hipUnregisterFatBinary image#1
