// Memory, streams and events, called through NVIDIA's own declarations.
// RUN: clang -I%{cuda}/include %s %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s --match-full-lines
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  char *device, text[9] = "abcdefgh";
  cudaMalloc((void **)&device, 8);
  cudaMemcpy(device, text, 8, cudaMemcpyHostToDevice);
  cudaMemset(device + 6, '-', 2);
  cudaMemset2D(device, 3, '*', 1, 2);
  cudaMemcpy(text, device, 8, cudaMemcpyDefault);
  puts(text);
  // CHECK: cudaMalloc device#1 size=8
  // CHECK-NEXT: cudaMemcpy to=device#1 from=host size=8
  // CHECK-NEXT: cudaMemset to=device#1+6 value=0x2d size=2
  // CHECK-NEXT: cudaMemset2D to=device#1 value=0x2a size=1x2
  // CHECK-NEXT: cudaMemcpy to=host from=device#1 size=8
  // CHECK-NEXT: *bc*ef--

  cudaMemcpy(device + 1, text, 8, cudaMemcpyHostToDevice);
  cudaMemcpy(text, device, 8, cudaMemcpyHostToDevice);
  cudaMemset(text, 0, 1);
  // CHECK-NEXT: cudaMemcpy to=device#1+1 from=host size=8 -> 1 (invalid argument)
  // CHECK-NEXT: cudaMemcpy to=host from=device#1 size=8 -> 1 (invalid argument)
  // CHECK-NEXT: cudaMemset to=host value=0x00 size=1 -> 1 (invalid argument)

  cudaHostRegister(text, 8, 0);
  cudaHostRegister(text + 4, 1, 0);
  // CHECK-NEXT: cudaHostRegister pinned#1 size=8
  // CHECK-NEXT: cudaHostRegister pinned#1+4 size=1 -> 712 (host memory is already registered)

  cudaStream_t stream;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaMemcpyAsync(device, text, 8, cudaMemcpyHostToDevice, stream);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(NULL, event, 0);
  cudaEventDestroy(event);
  cudaEventSynchronize(event);
  cudaStreamDestroy(stream);
  cudaStreamSynchronize(stream);
  // CHECK-NEXT: cudaStreamCreateWithFlags stream#1
  // CHECK-NEXT: cudaEventCreateWithFlags event#1
  // CHECK-NEXT: cudaMemcpyAsync to=device#1 from=pinned#1 size=8 stream=stream#1
  // CHECK-NEXT: cudaEventRecord event#1 stream=stream#1
  // CHECK-NEXT: cudaStreamWaitEvent event#1 stream=default
  // CHECK-NEXT: cudaEventDestroy event#1
  // CHECK-NEXT: cudaEventSynchronize event#1 -> 400 (invalid resource handle)
  // CHECK-NEXT: cudaStreamDestroy stream#1
  // CHECK-NEXT: cudaStreamSynchronize stream=stream#1 -> 400 (invalid resource handle)

  cudaHostUnregister(text);
  cudaHostUnregister(text);
  cudaFree(device);
  cudaFree(device);
  cudaMalloc((void **)&device, -1);
  // CHECK-NEXT: cudaHostUnregister pinned#1
  // CHECK-NEXT: cudaHostUnregister host -> 713 (host memory is not registered)
  // CHECK-NEXT: cudaFree device#1
  // CHECK-NEXT: cudaFree host -> 1 (invalid argument)
  // CHECK-NEXT: cudaMalloc null size={{[0-9]+}} -> 2 (out of memory)
}
