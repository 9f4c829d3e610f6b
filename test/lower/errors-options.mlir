// RUN: rcir-opt --lower-prepare="registration=entries sdk-version=11.0 triple=x86_64-linux-gnu" \
// RUN:   --split-input-file --verify-diagnostics %s

// expected-error @below {{registration=entries embeds no image}}
rcir.fatbin @gpu cuda bytes "" entry_table

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{an offload entry cannot have size 0}}
rcir.global device @v in @gpu : !llvm.array<0 x i32>

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{no wrapper registers CUDA surfaces or textures}}
rcir.global surface @s in @gpu dimensions 1 : i64

// -----

rcir.fatbin @gpu cuda
func.func @f() {
  // expected-error @below {{only the wrapper has the image's handle}}
  %0 = rcir.fatbin_handle @gpu : !llvm.ptr
  return
}

// -----

rcir.fatbin @gpu cuda
rcir.kernel @k in @gpu : () -> ()
func.func @f(%n: i32) {
  // expected-error @below {{clusters need sdk-version=11.8 or later}}
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n) clusters(%n, %n, %n)
  return
}

// -----

// expected-error @below {{the module is for 'aarch64-linux-gnu', but the triple 'x86_64-linux-gnu' was asked for}}
module attributes {llvm.target_triple = "aarch64-linux-gnu"} {
  rcir.fatbin @gpu cuda
}
