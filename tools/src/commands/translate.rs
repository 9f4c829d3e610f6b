//! `rcir translate`

use crate::output::Outputs;
use clap::Args;
use rcir_emit::Code;
use rcir_support::{Failed, Input, Source, llvm};
use std::path::PathBuf;

/// Translates the llvm dialect to LLVM IR, as mlir-translate does
#[derive(Args)]
#[command(
    after_help = "Example:\n  rcir-opt --lower-prepare in.mlir | rcir-translate --mlir-to-llvmir -o out.ll"
)]
pub struct Translate {
    /// MLIR as text or bytecode, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// The output file, or - for standard output
    #[arg(short, long = "output", alias = "o", default_value = "-")]
    output: PathBuf,
    /// Translate to LLVM IR, the one translation there is
    #[arg(long, required = true)]
    mlir_to_llvmir: bool,
}

impl Translate {
    pub fn run(self) -> Result<(), Failed> {
        let module = super::parse(Source::of(Input::open(&self.input)?)?)?;
        if let Some(op) = module.children().find(|op| op.name().starts_with("rcir.")) {
            let message = format_args!(
                "'{}' must be lowered first, by 'rcir-opt --lower-prepare'",
                op.name()
            );
            return Err(Failed::at(op.location(), message));
        }
        let context: &llvm::Context = Box::leak(Box::default());
        let code = Code::translate(module, context)?;
        let mut outputs = Outputs::default();
        outputs.write(&self.output, |file| code.write(file))?;
        outputs.commit()
    }
}
