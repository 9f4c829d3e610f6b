// Both passes check every declaration that a library defines, called or not.
// RUN: llvm-as %S/Inputs/library.ll -o %t.bc
// RUN: rcir-opt %s --split-input-file --verify-diagnostics --link-device-libs="arch=compute_80 link=%t.bc"
// RUN: rcir-opt %s --split-input-file --verify-diagnostics --compile-device="arch=compute_80,compute_90 link=%t.bc"

gpu.module @plain_pointer_for_byval {
  // expected-error @+3 {{parameter 1 is '!llvm.ptr' here, and '!llvm.ptr' with 'llvm.byval' of 12 bytes there}}
  // expected-note @+2 {{declared as: llvm.func @team_rank(!llvm.ptr) -> i32}}
  // expected-note @+1 {{defined as:  llvm.func @team_rank(!llvm.ptr {llvm.align = 4 : i64, llvm.byval = !llvm.struct<(i32, i32, i32)>}) -> i32}}
  llvm.func @team_rank(!llvm.ptr) -> i32
}

// -----

gpu.module @struct_for_byval {
  // expected-error @+3 {{parameter 1 is '!llvm.struct<(i32, i32, i32)>' here, and '!llvm.ptr' with 'llvm.byval'}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.func @team_rank(!llvm.struct<(i32, i32, i32)>) -> i32
}

// -----

gpu.module @all_are_reported {
  // expected-error @+3 {{'llvm.byval' of 8 bytes here, and '!llvm.ptr' with 'llvm.byval' of 12 bytes there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.func @team_rank(!llvm.ptr {llvm.byval = i64}) -> i32
  // expected-error @+3 {{parameter 1 is '!llvm.ptr' here, and '!llvm.ptr' with 'llvm.sret' of 12 bytes there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.func @team_into(!llvm.ptr)
  // expected-error @+3 {{it returns nothing here, and 'i32' there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.func @add_marker(i32)
  // expected-error @+3 {{the number of parameters is 1 here, and 1 or more there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.func @"odd name"(!llvm.ptr<1>) -> i32
  // expected-error @+3 {{it is a function here, and a kernel there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.func @a_kernel()
  // expected-error @+3 {{it is a variable in address space 1 here, and a variable in address space 4 there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.mlir.global external @version() {addr_space = 1 : i32} : i32
  // expected-error @+3 {{its size in bytes is 8 here, and 16 there}}
  // expected-note @+2 {{declared as}}
  // expected-note @+1 {{defined as}}
  llvm.mlir.global external @state() {addr_space = 4 : i32} : i64
}

// -----

gpu.module @local_to_the_library {
  // expected-error @+1 {{nothing defines 'helper'; add the library that does with --link}}
  func.func private @helper(i32) -> i32
  gpu.func @k(%x: i32) kernel {
    %0 = func.call @helper(%x) : (i32) -> i32
    gpu.return
  }
}
