//! `rcir import`

use crate::{input, output::Outputs};
use clap::Args;
use rcir_passes::Purpose;
use rcir_support::{Failed, Input};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "Examples:
  rcir import kernels.fatbin -o kernels.mlir
  rcir import libnccl_device.bc --filter='ncclIrCoop*'";

/// Describes a device image in the rcir dialect, ready to edit, or declares what a bitcode library exports
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// A fatbin, bundle, cubin, PTX file or code object, a host file that holds some, or a bitcode library; - is standard input
    image: PathBuf,
    /// The output file, or - for standard output
    #[arg(short, long = "output", alias = "o", default_value = "-")]
    output: PathBuf,
    /// Of a bitcode library, declare only this name, in which * and ? are wildcards; repeat it for several
    #[arg(long, value_name = "PATTERN")]
    filter: Vec<String>,
}

impl Import {
    pub fn run(self) -> Result<(), Failed> {
        let input: &Input = Box::leak(Box::new(Input::open(&self.image)?));
        let path = input
            .file
            .as_ref()
            .map(|file| as_seen_from(&self.output, file).unwrap_or_else(|| file.clone()));
        let refuse = |error: String| Failed::in_file(&input.name, error);
        let text = match input::library(input)? {
            Some(library) => library.declarations(&self.filter).map_err(refuse)?,
            None if self.filter.is_empty() => {
                input::import(input, path.as_deref(), Purpose::Editing)?
            }
            None => {
                return Err(refuse(
                    "--filter is for a bitcode library, and this is not one".into(),
                ));
            }
        };
        let mut outputs = Outputs::default();
        outputs.write_bytes(&self.output, text.as_bytes())?;
        outputs.commit()
    }
}

/// The relative path `file`, restated to start at the folder of `module`.
fn as_seen_from(module: &Path, file: &Path) -> Option<PathBuf> {
    if file.is_absolute() || module.parent()?.as_os_str().is_empty() || module.starts_with("/dev") {
        return None;
    }
    let folder = |path: &Path| {
        std::path::absolute(path)
            .ok()?
            .parent()?
            .canonicalize()
            .ok()
    };
    Some(pathdiff::diff_paths(folder(file)?, folder(module)?)?.join(file.file_name()?))
}
