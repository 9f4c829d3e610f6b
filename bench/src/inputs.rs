//! Seeded programs and their images, written into the scratch folder for rcir and for clang.

use crate::bench::Bench;
use anyhow::Result;
use rcir_abi::Abi;
use rcir_harness::{Program, Recipe, Runtime, Types, tool};
use rcir_image::Compression;

pub const RUNTIMES: [Runtime; 2] = [Runtime::Cuda, Runtime::Hip];

/// The default of `rcir build` comes first.
pub const STYLES: [&str; 2] = ["compact", "clang"];

pub const CLANG: &str = "clang -cc1 -O0";

/// The runtime's name in prose.
pub fn title(runtime: Runtime) -> String {
    runtime.name().to_uppercase()
}

/// Kernels of up to six scalar parameters.
pub fn kernels(kernels: usize) -> Recipe {
    Recipe {
        seed: 2027,
        kernels,
        max_params: 6,
        variables: 0,
        types: Types::Scalars,
    }
}

pub fn variables(variables: usize) -> Recipe {
    Recipe {
        variables,
        ..kernels(0)
    }
}

/// Writes `in.mlir`, `in.cpp`, and `in.image` with the device code that they declare.
/// Under HIP, the bundle's code object is also left in `in.co`.
pub fn write_program(bench: &Bench, program: &Program, runtime: Runtime) -> Result<()> {
    bench.write("in.mlir", program.dialect(runtime, "in.image"))?;
    bench.write("in.cpp", program.cxx(runtime))?;
    let image = match runtime {
        Runtime::Cuda => rcir_image::write_fatbin(&[program.ptx().as_bytes()], Compression::None),
        Runtime::Hip => {
            let compile = "clang -x hip -std=c++20 -nogpuinc -nogpulib --offload-arch=gfx90a \
                           --offload-device-only --no-gpu-bundle-output -O1 in.cpp -o in.co";
            bench.run_cached(compile, "in.cpp", "in.co")?;
            rcir_image::write_bundle(&[&bench.read("in.co")?], Compression::None)
        }
    };
    bench.write("in.image", image?)
}

/// The start of a command that runs clang's compiler proper on the host side of a program.
pub fn clang_host(runtime: Runtime) -> String {
    let abi = if cfg!(target_arch = "aarch64") {
        Abi::AArch64
    } else {
        Abi::X86_64SysV
    };
    let clang = tool::clang_host(abi, runtime);
    let arguments: Vec<_> = clang
        .get_args()
        .map(|word| word.to_string_lossy())
        .collect();
    format!("clang {}", arguments.join(" "))
}

/// The command with which clang does rcir's job on the program that was last written.
pub fn clang(runtime: Runtime, flags: &str) -> String {
    format!(
        "{} -fcuda-include-gpubinary in.image in.cpp {flags}",
        clang_host(runtime)
    )
}
