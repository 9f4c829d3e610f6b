// RUN: rcir-opt --lower-prepare --split-input-file --verify-diagnostics %s
// RUN: rcir-opt --lower-prepare=style=compact --split-input-file --verify-diagnostics %s

// expected-error @below {{no such file': No such file or directory}}
rcir.fatbin @gpu cuda file "no such file"

// -----

// expected-error @below {{is a directory}}
rcir.fatbin @gpu hip file "."

// -----

// expected-error @below {{the image is damaged}}
rcir.fatbin @gpu openmp bytes "\10\FF\10\AD"

// -----

// expected-error @below {{'bogus' is not the triple of a known host}}
module attributes {llvm.target_triple = "bogus"} {
  rcir.fatbin @gpu cuda
}

// -----

module attributes {llvm.target_triple = "riscv64-linux-gnu"} {
  rcir.fatbin @gpu cuda
  // expected-error @below {{the C ABI of 'riscv64-unknown-linux-gnu' is unknown}}
  rcir.kernel @k in @gpu : () -> ()
}

// -----

module attributes {llvm.target_triple = "aarch64-pc-windows-msvc"} {
  rcir.fatbin @gpu cuda
  // expected-error @below {{the C ABI of 'aarch64-pc-windows-msvc' is unknown}}
  rcir.global device @v in @gpu : i32
}

// -----

module attributes {llvm.target_triple = "powerpc64le-linux-gnu"} {
  rcir.fatbin @gpu cuda
  // expected-error @below {{cannot pass parameter #0}}
  rcir.kernel @k in @gpu : (bf16) -> ()
}

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{a kernel with an opaque parameter has no stub to name}}
rcir.kernel @k in @gpu stub "s" : (!rcir.opaque<8, 8>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{cannot derive a stub's name from this mangled name}}
rcir.kernel @_Z99k in @gpu : () -> ()

// -----

rcir.fatbin @gpu cuda bytes "image"
// expected-error @below {{CUDA 12 and later cannot register surface or texture references}}
rcir.global texture @t in @gpu dimensions 1 : i64

// -----

rcir.fatbin @gpu cuda bytes "" relocatable
// expected-error @below {{relocatable CUDA code cannot have a managed variable}}
rcir.global managed @v in @gpu : i32

// -----

// expected-error @below {{relocatable CUDA code with an external image needs an id}}
rcir.fatbin @gpu cuda external relocatable

// -----

rcir.fatbin @a hip bytes "" entry_table
// expected-error @below {{can be registered with only one image}}
rcir.fatbin @b hip bytes "" entry_table

// -----

rcir.fatbin @gpu hip bytes "image"
rcir.kernel @k in @gpu : () -> ()
func.func @f(%n: i32) {
  // expected-error @below {{HIP cannot launch clusters}}
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n) clusters(%n, %n, %n)
  return
}

// -----

// expected-error @below {{the name '__cuda_module_ctor' is taken here, but lowering needs it}}
llvm.mlir.global @__cuda_module_ctor(0 : i8) : i8
// expected-note @below {{it is needed for this}}
rcir.fatbin @gpu cuda bytes "image"

// -----

// expected-error @below {{the name 'atexit' is taken here, but lowering needs it for an 'llvm.func' of type '!llvm.func<i32 (ptr)>'}}
llvm.func @atexit(i32)
// expected-note @below {{it is needed for this}}
rcir.fatbin @gpu cuda bytes "image"

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the name '__device_stub__k' is taken here}}
llvm.func @__device_stub__k(i64)
// expected-note @below {{it is needed for this}}
rcir.kernel @k in @gpu : () -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the name '__device_stub__k' is taken here}}
llvm.func @__device_stub__k() { llvm.return }
// expected-note @below {{it is needed for this}}
rcir.kernel @k in @gpu : () -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the name '__device_stub__k' is taken here}}
rcir.kernel @j in @gpu stub "__device_stub__k" : () -> ()
// expected-note @below {{it is needed for this}}
rcir.kernel @k in @gpu : () -> ()
