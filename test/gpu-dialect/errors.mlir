// RUN: rcir-opt --gpu-to-rcir --split-input-file --verify-diagnostics %s

// expected-error @below {{'gpu.module' is not compiled: run --compile-device or --gpu-module-to-binary first}}
gpu.module @kernels {}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'gpu.launch' is not outlined}}
  gpu.launch blocks(%x, %y, %z) in (%a = %n, %b = %n, %c = %n) threads(%u, %v, %w) in (%d = %n, %e = %n, %f = %n) {
    gpu.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{the module's images do not tell whether this is for CUDA or HIP}}
  %memory = gpu.alloc() : memref<f32>
  return
}

// -----

// expected-error @below {{'gpu.alloc' must be inside a function}}
%memory = gpu.alloc() : memref<f32>

// -----

// expected-error @below {{cannot use the binary '@b': the 'hip' runtime cannot load an object in this format; use 'format=bin'}}
gpu.binary @b [#gpu.object<#rocdl.target, assembly = ".text">]

// -----

// expected-error @below {{the 'cuda' runtime cannot load an object in this format}}
gpu.binary @b [#gpu.object<#nvvm.target, offload = "BC\C0\DE">]

// -----

// expected-error @below {{it does not have the object that '#gpu.select_object' asks for}}
gpu.binary @b <#gpu.select_object<1>> [#gpu.object<#nvvm.target, "only">]

// -----

// expected-error @below {{neither CUDA nor HIP loads code for #xevm.target}}
gpu.binary @b [#gpu.object<#xevm.target, "other">]

// -----

module attributes {gpu.container_module} {
  gpu.binary @b [#gpu.object<#nvvm.target, assembly = ".version 8.0\0A.target sm_80\0A.entry k() { ret; }">]
  func.func @f(%n: index) {
    // expected-error @below {{the binary '@b' has no kernel 'other'}}
    gpu.launch_func @b::@other blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @b [#gpu.object<#nvvm.target, assembly = ".version 8.0\0A.target sm_80\0A.entry k(.param .f32 a) { ret; }">]
  func.func @f(%n: index, %x: f64) {
    // expected-error @below {{the arguments are those of '(f64) -> ()', but the kernel is '(f32) -> ()'}}
    gpu.launch_func @b::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f64)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @b [#gpu.object<#nvvm.target, "unread">]
  func.func @f(%n: index, %any: memref<*xf32>) {
    // expected-error @below {{cannot pass a parameter to the kernel 'k': C has no type for 'memref<*xf32>'}}
    gpu.launch_func @b::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%any : memref<*xf32>)
    return
  }
}

// -----

rcir.fatbin @gpu cuda
func.func @f() {
  // expected-error @below {{cannot allocate 'memref<4xf32, strided<[2]>>', whose layout is not the default}}
  %memory = gpu.alloc() : memref<4xf32, strided<[2]>>
  return
}

// -----

rcir.fatbin @gpu cuda
func.func @f(%memory: memref<4xi128>, %value: i128) {
  // expected-error @below {{cannot fill memory with 'i128': the value must be a number of at most 64 bits}}
  gpu.memset %memory, %value : memref<4xi128>, i128
  return
}

// -----

rcir.fatbin @gpu cuda
func.func @f() {
  %token = gpu.wait async
  // expected-error @below {{'gpu.spgemm_create_descr' has no lowering to host code}}
  %descriptor, %next = gpu.spgemm_create_descr async [%token]
  return
}

// -----

rcir.fatbin @gpu cuda
func.func @f(%callee: (!gpu.async.token) -> ()) {
  %token = gpu.wait async
  // expected-error @below {{'func.call_indirect' cannot take or give a '!gpu.async.token'}}
  func.call_indirect %callee(%token) : (!gpu.async.token) -> ()
  return
}
