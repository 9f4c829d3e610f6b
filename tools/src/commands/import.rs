//! `rcir import`

use crate::{input::Input, output::Outputs};
use clap::Args;
use rcir_passes::Purpose;
use rcir_support::Failed;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "Example:
  rcir import kernels.fatbin -o kernels.mlir";

/// Describes a device image in the rcir dialect, ready to edit
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// A fatbin, bundle, cubin, PTX file or code object, or a host file that holds some; - is standard input
    image: PathBuf,
    /// The output file, or - for standard output
    #[arg(short, long = "output", alias = "o", default_value = "-")]
    output: PathBuf,
}

impl Import {
    pub fn run(self) -> Result<(), Failed> {
        let input = Input::open(&self.image)?;
        let path = input
            .file
            .as_ref()
            .map(|file| as_seen_from(&self.output, file).unwrap_or_else(|| file.clone()));
        let text = input.import(path.as_deref(), Purpose::Editing)?;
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
