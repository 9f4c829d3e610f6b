//! `rcir build`

use super::Backend;
use crate::{input, output::Outputs};
use clap::{Args, ValueEnum};
use rcir_dialect::{Contents, Exports, Program};
use rcir_emit::{Bindings, Kind};
use rcir_passes::{CheckImages, CompileDevice, LowerPrepare, PackImages, Pass, Registration};
use rcir_support::{Failed, Input, ir::Op};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  rcir build kernels.mlir -o kernels.o
  rcir build kernels.mlir --arch=sm_90 -o kernels.o --header=kernels.h
  rcir build kernels.fatbin -o kernels.o --header=kernels.h";

/// Builds one object that needs only the vendor's runtime
#[derive(Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("style", |it| it.default_value("compact")),
    mut_arg("visibility", |it| it.default_value("hidden")),
    mut_arg("image_section", |it| it.default_value("auto")),
    // Ahead of the program's own constructors, which may launch.
    mut_arg("priority", |it| it.default_value("101")),
)]
pub struct Build {
    /// MLIR as text or bytecode, or a device image; or - for standard input
    input: PathBuf,
    /// The output file, or - for standard output
    #[arg(short, long = "output", alias = "o")]
    output: PathBuf,
    /// What to write
    #[arg(long, default_value = "obj")]
    emit: Emit,
    /// How hard to optimise, from 0 to 3
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = clap::value_parser!(u8).range(..=3))]
    level: u8,
    /// Also write a C and C++ header, with a launcher for each kernel
    #[arg(long, value_name = "FILE.h")]
    header: Option<PathBuf>,
    /// Also write the same declarations in Rust
    #[arg(long, value_name = "FILE.rs")]
    rust: Option<PathBuf>,
    /// Also write a rule for make or ninja that names every file that was read
    #[arg(long, value_name = "FILE.d")]
    depfile: Option<PathBuf>,
    /// Take any bytes as an image, and do not check the module against them
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    lowering: LowerPrepare,
    #[command(flatten)]
    device: CompileDevice,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Emit {
    /// A position-independent object
    Obj,
    /// LLVM IR
    Llvm,
    /// LLVM bitcode
    Bc,
    /// Assembly
    Asm,
    /// The llvm dialect
    Mlir,
    /// The fatbin or bundle alone
    Image,
}

impl Build {
    pub fn run(mut self) -> Result<(), Failed> {
        let module = super::parse(input::source(Input::open(&self.input)?)?)?;
        rcir_passes::lower_gpu_dialect(module, &self.device, self.level, &self.lowering)?;
        if self.lowering.registration != Registration::Entries {
            PackImages {}.run(module)?;
        }
        if !self.no_check {
            CheckImages {}.run(module)?;
        }
        let mut outputs = Outputs::default();
        self.write_bindings(module, &mut outputs)?;
        let kind = match self.emit {
            Emit::Obj => Some(Kind::Object),
            Emit::Llvm => Some(Kind::LlvmIr),
            Emit::Bc => Some(Kind::Bitcode),
            Emit::Asm => Some(Kind::Assembly),
            Emit::Mlir => None,
            Emit::Image => return self.write_image(module, outputs),
        };
        rcir_passes::lower_host_code(module)?;
        // The folder is left out, so that the output does not depend on it.
        let source_name = &self.input.file_name().unwrap_or_default().to_string_lossy();
        Backend {
            lowering: self.lowering.clone(),
            kind,
            level: self.level,
            source_name,
        }
        .write(module, &self.output, &mut outputs)?;
        self.finish(outputs)
    }

    fn finish(&self, mut outputs: Outputs) -> Result<(), Failed> {
        if let Some(path) = &self.depfile {
            outputs.write_bytes(path, &crate::depfile::rule(&self.output)?)?;
        }
        outputs.commit()
    }

    /// Writes the header and the Rust file, and has the lowering export what they declare.
    fn write_bindings(&mut self, module: Op, outputs: &mut Outputs) -> Result<(), Failed> {
        if self.header.is_none() && self.rust.is_none() {
            return Ok(());
        }
        self.lowering.launchers = true;
        let bindings = Bindings {
            program: &Program::read(module),
            exports: Exports {
                prefix: &self.lowering.prefix,
            },
            manual_registration: self.lowering.registration == Registration::Manual,
        };
        if let Some(path) = &self.header {
            outputs.write_bytes(path, bindings.c_header().as_bytes())?;
        }
        if let Some(path) = &self.rust {
            outputs.write_bytes(path, bindings.rust().as_bytes())?;
        }
        Ok(())
    }

    fn write_image(&self, module: Op, mut outputs: Outputs) -> Result<(), Failed> {
        let mut embedded = Vec::new();
        for image in &Program::read(module).images {
            embedded.extend(Contents::of(image)?);
        }
        let [contents] = &embedded[..] else {
            let message = format_args!(
                "--emit=image needs exactly one image, and there are {}",
                embedded.len()
            );
            return Err(Failed::in_file(Input::name_of(&self.input), message));
        };
        outputs.write(&self.output, |file| contents.write_to(file))?;
        self.finish(outputs)
    }
}
