//! Generates the dialect from its ODS file and compiles it.

use std::{env, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=ods");
    let setting = |name: &str| env::var(name).expect("cargo and rcir-support set this");
    let (include, out) = (setting("DEP_RCIR_BRIDGE_INCLUDE"), setting("OUT_DIR"));
    let tblgen = Path::new(&setting("DEP_RCIR_BRIDGE_BIN")).join("mlir-tblgen");
    for subject in ["dialect", "enum", "typedef", "op"] {
        for half in ["decls", "defs"] {
            let status = Command::new(&tblgen)
                .args([
                    "ods/Rcir.td",
                    "-I",
                    &include,
                    &format!("--gen-{subject}-{half}"),
                ])
                .args(["-o", &format!("{out}/{subject}-{half}.inc")])
                .status()
                .expect("mlir-tblgen runs");
            assert!(status.success(), "mlir-tblgen rejected ods/Rcir.td");
        }
    }
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-isystem", &include, "-isystem", &out])
        .flags(["-fno-exceptions", "-fno-rtti", "-DNDEBUG"])
        .file("ods/dialect.cpp")
        .compile("rcir_dialect");
}
