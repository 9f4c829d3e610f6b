//! For random programs, the check accepts the matching image, and compilers accept the bindings
//! with their assertions on layout.

use rcir_abi::Abi;
use rcir_harness::tool::{llvm, run, triple};
use rcir_harness::{Program, Recipe, Runtime, Types};
use std::{fs, process::Command};

#[test]
fn bindings_compile_for_any_types() {
    let folder = tempfile::tempdir().unwrap();
    let run_here = |mut command: Command, arguments: &str| {
        run(command.args(arguments.split(' ')).current_dir(&folder))
    };
    let rcir = || Command::new(env!("CARGO_BIN_EXE_rcir"));
    for (seed, abi) in (1..).zip([Abi::X86_64SysV, Abi::AArch64, Abi::Ppc64Le]) {
        let recipe = Recipe {
            seed,
            kernels: 150,
            max_params: 6,
            variables: 50,
            types: Types::Everything,
        };
        let program = Program::random(&recipe).restricted_to(abi);
        fs::write(folder.path().join("k.ptx"), program.ptx()).unwrap();
        fs::write(
            folder.path().join("k.mlir"),
            program.dialect(Runtime::Cuda, "k.ptx"),
        )
        .unwrap();
        let triple = triple(abi);
        for input in ["k.mlir", "k.ptx"] {
            run_here(
                rcir(),
                &format!("build {input} --triple={triple} -o k.o --header=k.h --rust=k.rs"),
            );
            let strict =
                format!("--target={triple} -ffreestanding -fsyntax-only -pedantic -Wall -Werror");
            run_here(llvm("clang"), &format!("{strict} -x c -std=c99 k.h"));
            run_here(llvm("clang"), &format!("{strict} -x c++ k.h"));
            run_here(
                Command::new("rustc"),
                "--edition=2024 -Dwarnings --crate-type=lib --emit=metadata k.rs",
            );
        }
    }
}
