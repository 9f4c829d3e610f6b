//! `rcir completions`

use crate::output::Outputs;
use clap::{Args, Command};
use clap_complete::Shell;
use rcir_support::Failed;
use std::path::Path;

/// Prints a script that completes rcir's commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  source <(rcir completions bash)
  rcir completions fish > ~/.config/fish/completions/rcir.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut rcir: Command) -> Result<(), Failed> {
        // The generator would panic on an error of its writer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut rcir, "rcir", &mut script);
        Outputs::default().write_bytes(Path::new("-"), &script)
    }
}
