// Upstream's clean-up passes neither drop nor break the operations, before or after the lowering.

// RUN: rcir-opt --inline --canonicalize --cse --symbol-dce %s | FileCheck %s
// RUN: rcir-opt --symbol-privatize=exclude=main --inline --symbol-dce %s | FileCheck %s --check-prefix=KEPT
// RUN: rcir-opt --lower-prepare --inline --canonicalize --symbol-dce %s | FileCheck %s --check-prefix=LOWERED
// RUN: rcir-opt --lower-prepare=style=compact --inline --canonicalize --symbol-dce %s \
// RUN:   | FileCheck %s --check-prefix=LOWERED

// CHECK: rcir.fatbin @gpu
// CHECK: rcir.kernel @k
// CHECK: rcir.kernel internal @unused
// CHECK: rcir.global internal device @idle
// KEPT-COUNT-4: rcir.{{fatbin|kernel|global}} {{.*}}sym_visibility = "private"
rcir.fatbin @gpu cuda bytes "image"
rcir.kernel @k in @gpu : (i32) -> ()
rcir.kernel internal @unused in @gpu : () -> ()
rcir.global internal device @idle in @gpu : i32

// CHECK-NOT: @go
func.func private @go(%n: i32) {
  %status = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n) args(%n : i32)
  %dead = rcir.kernel_handle @k : !llvm.ptr
  return
}

// Equal launches are not merged, though nothing reads their status.
// CHECK-LABEL: func.func @main
// CHECK-NEXT:    rcir.launch @k
// CHECK-NEXT:    rcir.launch @k
// CHECK-NEXT:    return
func.func @main(%n: i32) {
  call @go(%n) : (i32) -> ()
  call @go(%n) : (i32) -> ()
  return
}

// LOWERED-DAG: llvm.call @cudaLaunchKernel
// LOWERED-DAG: llvm.call @__cudaRegisterFunction
// LOWERED-DAG: llvm.call @__cudaRegisterVar
// LOWERED-DAG: llvm.mlir.global_ctors ctors = [@__cuda_module_ctor]
