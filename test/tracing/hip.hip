// Clang's HIP host code, with a real bundle and with bytes that are no image.
// DEFINE: %{hip} = clang++ -x hip -nogpuinc -nogpulib --offload-arch=gfx90a --no-offload-new-driver -I%{root}/test/Inputs
// RUN: %{hip} -c %s -o %t.o
// RUN: clang++ %t.o %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefixes=CHECK,REAL

// RUN: echo junk > %t.junk
// RUN: %{hip} --offload-host-only -Xclang -fcuda-include-gpubinary -Xclang %t.junk -c %s -o %t.o
// RUN: clang++ %t.o %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefixes=CHECK,JUNK
#include "offload.h"
#include <stdio.h>
#include <stdlib.h>
#include <pthread.h>

__managed__ int limit = 41;
extern "C" __global__ void mark(int value, int *where) { *where = value + limit; }

// REAL: __hipRegisterFatBinary image#1 ({{.*}}gfx90a{{.*}})
// JUNK: __hipRegisterFatBinary image#1 (unreadable, so launches will not show their arguments)
// CHECK-NEXT: __hipRegisterFunction mark in image#1
// CHECK-NEXT: __hipRegisterManagedVar limit in image#1 size=4 align=4

// Runs between the push and the pop of the launch in main.
int launch_inside() {
  pthread_t thread;
  pthread_create(&thread, nullptr, [](void *) -> void * {
    __hipPushCallConfiguration(9, 9);
    return nullptr;
  }, nullptr);
  pthread_join(thread, nullptr);
  mark<<<3, 4>>>(0, nullptr);
  return limit;
}

int main() {
  mark<<<1, 2>>>(launch_inside(), &limit);
  // CHECK-NEXT: hipLaunchKernel mark in image#1 grid=(3,1,1) block=(4,1,1)
  // CHECK-NEXT: hipLaunchKernel mark in image#1 grid=(1,1,1) block=(2,1,1) shared=0 stream=default
  // REAL-SAME: args=(0x00000029, &limit)
  // JUNK-SAME: args=?

  atexit([] { mark<<<5, 6>>>(0, nullptr); });
  // CHECK-NEXT: hipLaunchKernel mark in image#1 grid=(5,1,1)
  // CHECK-NEXT: __hipUnregisterFatBinary image#1
}
