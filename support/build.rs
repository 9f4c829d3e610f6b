//! Compiles the C++ bridge, and tells dependents where LLVM is.

use std::{env, path::PathBuf, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=cpp");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    // The same search as mlir-sys makes, so that both use one LLVM.
    let llvm_config = env::var_os("MLIR_SYS_220_PREFIX")
        .map_or_else(PathBuf::new, |prefix| PathBuf::from(prefix).join("bin"))
        .join("llvm-config");
    let ask = |flag: &str| {
        let output = Command::new(&llvm_config)
            .arg(flag)
            .output()
            .expect("llvm-config runs");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    };
    let include = ask("--includedir");
    println!("cargo::metadata=include={include}");
    println!("cargo::metadata=bin={}", ask("--bindir"));
    println!("cargo::rustc-env=RCIR_LLVM_VERSION={}", ask("--version"));

    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags([
            "-isystem",
            &include,
            "-fno-exceptions",
            "-fno-rtti",
            "-DNDEBUG",
        ])
        .files(
            [
                "source", "pass", "opt", "llvm", "link", "import", "elements", "patterns",
            ]
            .map(|name| format!("cpp/{name}.cpp")),
        )
        .compile("rcir_bridge");
}
