//! Keeps the library loaded, so that its numbering outlives a `dlclose` of its user.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete,-soname,librcir_trace.so");
}
