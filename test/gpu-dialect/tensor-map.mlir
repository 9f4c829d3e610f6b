// RUN: rcir build %s --arch=compute_90 -o %t.o
// RUN: clang %t.o %{link-cudart} -o %t.real
// RUN: clang %t.o %{link-trace} -o %t
// RUN: %t 2>&1 | FileCheck %s

// CHECK:      cudaMalloc device#2 size=128
// CHECK:      cuTensorMapEncodeTiled device#1 type=6 sizes=[128, 32, 2] pitches=[256, 8192] tile=[64, 32, 1]
// CHECK-SAME:   interleave=0 swizzle=3 promotion=0 fill=0
// CHECK-NEXT: cudaMemcpyAsync to=device#2 from=host size=128
// CHECK:      cudaLaunchKernel main_kernel {{.*}} args=(device#2)

!map = !nvgpu.tensormap.descriptor<tensor = memref<1x32x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %tensor = gpu.alloc() : memref<2x32x128xf16>
  %any = memref.cast %tensor : memref<2x32x128xf16> to memref<*xf16>
  %map = nvgpu.tma.create.descriptor %any box[%c1, %c32, %c64] : memref<*xf16> -> !map
  gpu.launch blocks(%x, %y, %z) in (%a = %c1, %b = %c1, %c = %c1) threads(%u, %v, %w) in (%d = %c1, %e = %c1, %f = %c1) {
    nvgpu.tma.prefetch.descriptor %map : !map
    %first = arith.constant 0 : index
    %phase = arith.constant false
    %barrier = nvgpu.mbarrier.create -> !barrier
    nvgpu.mbarrier.try_wait.parity %barrier[%first], %phase, %first : !barrier
    gpu.terminator
  }
  %zero = arith.constant 0 : i32
  return %zero : i32
}
