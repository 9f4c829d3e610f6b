//! `rcir build`

use super::Backend;
use crate::output::Outputs;
use clap::{Args, ValueEnum};
use rcir_emit::Kind;
use rcir_passes::LowerPrepare;
use rcir_support::{Failed, Source};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  rcir build kernels.mlir -o kernels.o";

/// Builds one object that needs only the vendor's runtime
#[derive(Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("style", |it| it.default_value("compact")),
    mut_arg("visibility", |it| it.default_value("hidden")),
    // Ahead of the program's own constructors, which may launch.
    mut_arg("priority", |it| it.default_value("101")),
)]
pub struct Build {
    /// MLIR as text or bytecode, or - for standard input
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
    /// Take any bytes as an image, and do not check the module against them
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    lowering: LowerPrepare,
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
}

impl Build {
    pub fn run(self) -> Result<(), Failed> {
        let module = super::keep(super::session().parse(Source::read(&self.input)?)?);
        rcir_passes::lower_host_code(module)?;
        let kind = match self.emit {
            Emit::Obj => Some(Kind::Object),
            Emit::Llvm => Some(Kind::LlvmIr),
            Emit::Bc => Some(Kind::Bitcode),
            Emit::Asm => Some(Kind::Assembly),
            Emit::Mlir => None,
        };
        // The folder is left out, so that the output does not depend on it.
        let source_name = &self.input.file_name().unwrap_or_default().to_string_lossy();
        let mut outputs = Outputs::default();
        Backend {
            lowering: self.lowering,
            kind,
            level: self.level,
            source_name,
        }
        .write(module, &self.output, &mut outputs)?;
        outputs.commit()
    }
}
