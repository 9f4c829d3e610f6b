// RUN: rcir-opt --lower-prepare="registration=entries triple=x86_64-linux-gnu" %s | mlir-translate --mlir-to-llvmir \
// RUN:   | FileCheck %s --check-prefix=ENTRIES --implicit-check-not='{{Register|ctor|fatbin}}'
// RUN: rcir-opt --lower-prepare="registration=entries triple=x86_64-pc-windows-msvc" %s | FileCheck %s --check-prefix=COFF
// RUN: rcir-opt --lower-prepare="registration=manual prefix=my_" %s | mlir-translate --mlir-to-llvmir \
// RUN:   | FileCheck %s --check-prefix=MANUAL --implicit-check-not='{{global_ctors|atexit}}'
// RUN: rcir-opt --lower-prepare="priority=200 sdk-version=10.0" %s | FileCheck %s --check-prefix=OLD --implicit-check-not=BinaryEnd

// RUN: not rcir-opt --lower-prepare=sdk-version=9.1 %s 2>&1 | FileCheck %s --check-prefix=TOO-OLD
// RUN: not rcir-opt --lower-prepare=style=tiny %s 2>&1 | FileCheck %s --check-prefix=STYLE
// RUN: not rcir-opt --lower-prepare=prefix=a-b %s 2>&1 | FileCheck %s --check-prefix=PREFIX
// RUN: echo 'rcir.fatbin @unit cuda bytes "" relocatable' | not rcir-opt --lower-prepare=registration=manual 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LINKED

rcir.fatbin @gpu cuda bytes "A"
rcir.kernel @k in @gpu : () -> ()
rcir.global constant @c in @gpu : i16

// A list of the module's own is extended.
llvm.mlir.global internal @mine(0 : i8) : i8
llvm.mlir.global appending @llvm.used() {section = "llvm.metadata"} : !llvm.array<1 x ptr> {
  %0 = llvm.mlir.poison : !llvm.array<1 x ptr>
  %1 = llvm.mlir.addressof @mine : !llvm.ptr
  %2 = llvm.insertvalue %1, %0[0] : !llvm.array<1 x ptr>
  llvm.return %2 : !llvm.array<1 x ptr>
}

// ENTRIES: @.offloading.entry.k = weak constant {{.*}} { i64 0, i16 1, i16 2, i32 0, ptr @__device_stub__k, ptr @.offloading.entry_name.k, i64 0, i64 0, ptr null }, section "llvm_offload_entries", align 8
// ENTRIES: @.offloading.entry.c = weak constant {{.*}} { i64 0, i16 1, i16 2, i32 16, ptr @c, ptr @.offloading.entry_name.c, i64 2, i64 0, ptr null }
// ENTRIES: @llvm.used = appending global [3 x ptr] [ptr @.offloading.entry.k, ptr @.offloading.entry.c, ptr @mine]
// COFF: section = "llvm_offload_entries$OE"

// MANUAL: define void @my_gpu_register()
// MANUAL:   @__cudaRegisterFatBinary(
// MANUAL: define void @my_gpu_unregister()
// MANUAL:   @__cudaUnregisterFatBinary(

// OLD: priorities = [200 : i32]

// TOO-OLD: error: in the options of 'lower-prepare': invalid value '9.1' {{.*}} no current runtime exports
// STYLE: error: in the options of 'lower-prepare': invalid value 'tiny'
// PREFIX: it must be the start of a C identifier
// LINKED: <stdin>:1:1: error: registration=manual cannot serve relocatable CUDA code
