//! One program for one host and runtime, and the folder in which it is built.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rcir_abi::Abi;
use rcir_harness::tool::{clang_host, run, triple};
use rcir_harness::{Program, Runtime};

pub const STYLES: [&str; 2] = ["clang", "compact"];
const IMAGE: &str = "image.ptx";
/// The bytes that rcir embeds for it, and so those that clang must.
const PACKED_IMAGE: &str = "image.bin";

pub struct Case {
    pub program: Program,
    pub abi: Abi,
    pub runtime: Runtime,
    folder: PathBuf,
}

impl Case {
    /// Writes the image, and the program as `kernels.cu` and `kernels.mlir`.
    pub fn new(program: Program, abi: Abi, runtime: Runtime, folder: PathBuf) -> Self {
        fs::create_dir_all(&folder).expect("a writable folder");
        let case = Self {
            program,
            abi,
            runtime,
            folder,
        };
        case.write(IMAGE, &(case.program.ptx() + "\0"));
        case.write("kernels.cu", &case.program.cxx(runtime));
        case.write("kernels.mlir", &case.dialect());
        case.run(
            case.rcir("kernels.mlir", "compact")
                .args(["--emit=image", "-o", PACKED_IMAGE]),
        );
        case
    }

    pub fn dialect(&self) -> String {
        self.program.dialect(self.runtime, IMAGE)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.join(name), text).expect("a writable folder");
    }

    /// Runs `command` in the folder, and gives its standard output.
    pub fn run(&self, command: &mut Command) -> String {
        run(command.current_dir(&self.folder))
    }

    pub fn clang(&self) -> Command {
        clang_host(self.abi, self.runtime)
    }

    pub fn clang_on_kernels(&self) -> Command {
        let mut clang = self.clang();
        clang.args([
            "-cuid=kernels",
            "-fcuda-include-gpubinary",
            PACKED_IMAGE,
            "kernels.cu",
        ]);
        clang
    }

    /// `rcir build`, which must take PTX for HIP too.
    pub fn rcir(&self, input: &str, style: &str) -> Command {
        let mut rcir = Command::new("rcir");
        rcir.args([
            "build",
            input,
            "--no-check",
            "--style",
            style,
            "--triple",
            triple(self.abi),
        ]);
        rcir
    }
}
