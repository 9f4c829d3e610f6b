//! Links the program for a quick start: the loader should have nothing of LLVM's to relocate.

use std::{env, fs, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if !env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        return;
    }
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // Every class in LLVM points into the C++ library. mlir-sys asks for that and zlib by name, and
    // the linker takes the archives if it meets them first.
    let out = env::var("OUT_DIR").expect("cargo sets this");
    for name in ["libstdc++.a", "libz.a", "libzstd.a"] {
        let found = Command::new("cc")
            .arg(format!("-print-file-name={name}"))
            .output()
            .expect("cc runs");
        let archive = String::from_utf8_lossy(&found.stdout);
        if Path::new(archive.trim()).is_absolute() {
            fs::write(
                Path::new(&out).join(name),
                format!("INPUT(\"{}\")\n", archive.trim()),
            )
            .expect("OUT_DIR is writable");
        }
    }
    println!("cargo::rustc-link-search=native={out}");
}
