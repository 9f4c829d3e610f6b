//! Running the programs that tests compare. Any failure is a panic that shows their output.

use std::path::Path;
use std::process::Command;

use rcir_abi::Abi;

use crate::Runtime;

/// A command for one of LLVM's programs.
pub fn llvm(program: &str) -> Command {
    Command::new(
        Path::new(env!("LLVM_SYS_221_PREFIX"))
            .join("bin")
            .join(program),
    )
}

/// Runs `command`, which must succeed, and gives its standard output.
pub fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{command:?}: {}\n{errors}",
        output.status
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// A triple that has the convention `abi`.
pub fn triple(abi: Abi) -> &'static str {
    match abi {
        Abi::X86_64SysV => "x86_64-unknown-linux-gnu",
        Abi::Win64 => "x86_64-pc-windows-msvc",
        Abi::AArch64 => "aarch64-unknown-linux-gnu",
        Abi::AppleArm64 => "arm64-apple-macosx",
        Abi::Ppc64Le => "powerpc64le-unknown-linux-gnu",
    }
}

/// Clang's compiler proper, set up for the host side of a program.
pub fn clang_host(abi: Abi, runtime: Runtime) -> Command {
    let mut clang = llvm("clang");
    clang.args(["-cc1", "-triple", triple(abi), "-std=c++20", "-w"]);
    clang.args(["-mrelocation-model", "pic", "-pic-level", "2"]);
    clang.args(runtime.clang_flags());
    // What the driver would add.
    clang.args(match abi {
        Abi::X86_64SysV | Abi::Win64 => ["-target-cpu", "x86-64"].as_slice(),
        Abi::AArch64 => &["-target-abi", "aapcs", "-target-feature", "+neon"],
        Abi::AppleArm64 => &["-target-abi", "darwinpcs", "-target-feature", "+neon"],
        Abi::Ppc64Le => &["-target-cpu", "ppc64le"],
    });
    clang
}

/// The LLVM IR that clang makes of the host side of `source`.
pub fn clang_ir(abi: Abi, runtime: Runtime, source: &str) -> String {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, source).expect("a writable temporary file");
    run(clang_host(abi, runtime)
        .args(["-emit-llvm", "-o", "-"])
        .arg(file.path()))
}
