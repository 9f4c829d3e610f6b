// Only what is called comes in, inlined, whatever the names of its structs or its convention.
// RUN: llvm-as %S/Inputs/library.ll -o %t.bc
// RUN: rcir build %s --arch=compute_80 --link=%t.bc --emit=image -o %t.fatbin 2>&1 | count 0
// RUN: llvm-strings %t.fatbin | FileCheck %s --implicit-check-not=call --implicit-check-not=.func --implicit-check-not=scratch
// RUN: rcir build %s --arch=sm_80 --cuda-path=%{cuda} -O0 --link=%t.bc -o %t.o --header=%t.h --depfile=%t.d
// RUN: FileCheck %s --check-prefix=HEADER < %t.h
// RUN: FileCheck %s --check-prefix=DEPFILE < %t.d

// CHECK: .version 8.3
// CHECK-DAG: .visible .const {{.*}} state[16]
// CHECK-DAG: .visible .const {{.*}} version = 7
// CHECK: .entry k(
// CHECK-DAG: 12345
// CHECK-DAG: 4242
// CHECK-DAG: 77

// HEADER-DAG: k_launch(const rcir_launch_config *config, int32_t a0, int8_t a1, int32_t *a2, void *a3)
// HEADER-DAG: state_address
// HEADER-DAG: version_address
// DEPFILE-DAG: link.mlir.tmp.bc
// DEPFILE-DAG: bin/ptxas

// The pass leaves a module that needs no library, for upstream's tools or for rcir.
// RUN: rcir-opt %s --link-device-libs="arch=sm_80 link=%t.bc cuda-path=%{cuda}" -o %t.linked.mlir
// RUN: FileCheck %s --check-prefix=PASS --implicit-check-not=llvm.call --implicit-check-not=never_called < %t.linked.mlir
// RUN: mlir-opt %t.linked.mlir --gpu-module-to-binary=format=isa | FileCheck %s --check-prefix=UPSTREAM
// RUN: rcir build %t.linked.mlir --cuda-path=%{cuda} -o %t.o --header=%t.linked.h
// RUN: FileCheck %s --check-prefix=HEADER < %t.linked.h

// PASS: gpu.module @m [#nvvm.target<chip = "sm_80", features = "+ptx83">]
// PASS: llvm.mlir.global external {{.*}}@state()
// PASS: llvm.func {{.*}}@k(
// PASS-SAME: gpu.kernel
// PASS: 12345
// UPSTREAM: .version 8.3{{.*}}.entry k(

!team = !llvm.struct<(i32, i32, i32)>

gpu.module @m {
  llvm.func @add_marker(i32) -> i32
  llvm.func @team_of(i32) -> !team
  llvm.func @team_rank(!llvm.ptr {llvm.byval = !llvm.array<12 x i8>}) -> i32
  llvm.func @narrow(i8) -> i8
  llvm.func @never_called() -> i32
  llvm.func @unused_and_undefined()

  gpu.func @k(%x: i32, %byte: i8, %out: memref<3xi32>, %team: !llvm.ptr) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %marked = llvm.call @add_marker(%x) : (i32) -> i32
    memref.store %marked, %out[%c0] : memref<3xi32>
    %rank = llvm.call @team_rank(%team) : (!llvm.ptr) -> i32
    %made = llvm.call @team_of(%rank) : (i32) -> !team
    llvm.store %made, %team : !team, !llvm.ptr
    %narrow = llvm.call @narrow(%byte) : (i8) -> i8
    %wide = arith.extui %narrow : i8 to i32
    memref.store %wide, %out[%c1] : memref<3xi32>
    gpu.return
  }
}
