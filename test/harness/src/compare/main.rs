//! `rcir-compare`: gives random programs to clang and to rcir, and panics where they differ.
//!
//! The lit tests in `test/clang` run it. Every file that it writes stays in the folder it is given.

mod arguments;
mod callers;
mod case;
mod signatures;
mod traces;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use rcir_abi::Abi;
use rcir_harness::{Program, Recipe, Runtime, Space, Types};

use case::Case;

#[derive(Parser)]
struct Options {
    check: Check,
    host: Host,
    folder: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Flags that link the tracing runtime, which serves x86-64.
    #[arg(last = true)]
    link_flags: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// Link and run, and compare what the runtime sees.
    Traces,
    /// Compare the stubs' parameters in LLVM IR, and the symbols of the objects.
    Signatures,
}

#[derive(Clone, Copy, ValueEnum)]
enum Host {
    X86_64,
    Aarch64,
    Win64,
    Apple,
    Ppc64le,
}

/// The compact style shares code by how common a pattern of registers is, so sizes vary.
const MODULES: [(usize, usize, Types); 5] = [
    (1, 14, Types::Everything),
    (6, 4, Types::Scalars),
    (20, 14, Types::Everything),
    (300, 8, Types::Scalars),
    (500, 14, Types::Everything),
];

fn main() {
    let options = Options::parse();
    let abi = match options.host {
        Host::X86_64 => Abi::X86_64SysV,
        Host::Aarch64 => Abi::AArch64,
        Host::Win64 => Abi::Win64,
        Host::Apple => Abi::AppleArm64,
        Host::Ppc64le => Abi::Ppc64Le,
    };
    for runtime in [Runtime::Cuda, Runtime::Hip] {
        for (kernels, max_params, types) in MODULES {
            let recipe = Recipe {
                seed: options.seed + kernels as u64,
                kernels,
                max_params,
                variables: kernels / 5,
                types,
            };
            let mut program = Program::random(&recipe).restricted_to(abi);
            if runtime == Runtime::Hip {
                for variable in program.variables.iter_mut().step_by(3) {
                    variable.space = Space::Managed;
                }
            }
            let folder = options.folder.join(format!("{}-{kernels}", runtime.name()));
            let case = Case::new(program, abi, runtime, folder);
            match options.check {
                Check::Traces => traces::compare(&case, &options.link_flags),
                Check::Signatures => signatures::compare(&case),
            }
            println!("{}: {kernels} kernels agree", runtime.name());
        }
    }
}
