// A struct passed by value reaches the kernel whole, also after a memref, which becomes five parameters.
// RUN: rcir-opt %s --compile-device=arch=compute_80 | FileCheck %s --check-prefix=TYPES
// RUN: rcir build %s --arch=sm_80 --cuda-path=%{cuda} -o %t.o --header=%t.h
// RUN: %{cuobjdump} -ptx %t.o | FileCheck %s
// RUN: FileCheck %s --check-prefix=HEADER < %t.h
// RUN: not rcir build %s --arch=gfx90a -o %t.o 2>&1 | FileCheck %s --check-prefix=AMD

// TYPES: rcir.kernels = {direct = (!llvm.struct<(i32, f64, i32)>) -> (),
// TYPES-SAME: k = (memref<?xf64>, !llvm.struct<(i32, f64, i32)>, !rcir.aligned<!llvm.struct<(f32, f32)>, 8>) -> ()}

// CHECK: .entry k(
// CHECK: .param .align 8 .b8 k_param_5[24]
// CHECK-NEXT: .param .align 8 .b8 k_param_6[8]
// CHECK: ld.param.{{.}}64 {{.*}}, [k_param_5+8]
// CHECK: .entry direct(
// CHECK-NEXT: .param .align 8 .b8 direct_param_0[24]

// HEADER: int k_launch({{.*}}, k_arg1 a1, k_arg2 a2);

!big = !llvm.struct<(i32, f64, i32)>
!pair = !llvm.struct<(f32, f32)>

gpu.module @m {
  // AMD: byval.mlir:[[#@LINE+1]]:3: error: parameter 2 of 'k' has 'llvm.byval', which AMD's kernels cannot have
  gpu.func @k(%out: memref<?xf64>, %big: !llvm.ptr {llvm.byval = !big},
              %pair: !llvm.ptr {llvm.byval = !pair, llvm.align = 8}) kernel {
    %i = gpu.thread_id x
    %member = llvm.getelementptr %big[0, 1] : (!llvm.ptr) -> !llvm.ptr, !big
    %value = llvm.load %member : !llvm.ptr -> f64
    memref.store %value, %out[%i] : memref<?xf64>
    gpu.return
  }

  llvm.func @direct(%big: !llvm.ptr {llvm.byval = !big}) attributes {gpu.kernel} {
    llvm.return
  }
}
