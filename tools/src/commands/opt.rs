//! `rcir opt`

use crate::{VERSION, output::Outputs};
use rcir_support::{Failed, Input, Source, opt::OptCommand};
use std::{ffi::OsString, os::unix::ffi::OsStrExt};

const OVERVIEW: &str = "Runs rcir's and upstream's passes on MLIR

Examples:
  rcir-opt --lower-prepare in.mlir -o out.mlir
  rcir-opt --canonicalize --lower-prepare=\"style=compact\" in.mlir
  rcir-opt --pass-pipeline='builtin.module(inline,lower-prepare)' in.mlir
";

pub fn run(args: &[OsString]) -> Result<(), Failed> {
    let own_passes = rcir_passes::register();
    // Registering upstream's several hundred passes would be a good part of a small run.
    if !args
        .iter()
        .all(|arg| is_file_or_own_flag(arg.as_bytes(), own_passes))
    {
        melior::utility::register_all_passes();
    }
    let args = [&["rcir-opt".into()], args].concat();
    let command = OptCommand::parse(
        &args,
        OVERVIEW,
        &format!("rcir-opt {}", *VERSION),
        rcir_passes::registry(),
    );
    let source = match &command.input {
        Some(path) => Source::of(Input::open(path)?)?,
        None => Source::new(String::new(), Vec::new())?,
    };
    let mut outputs = Outputs::default();
    outputs.write(&command.output, |file| command.run(&source, file))??;
    outputs.commit_over_inputs()
}

fn is_file_or_own_flag(arg: &[u8], own_passes: &[&str]) -> bool {
    let Some(flag) = arg.strip_prefix(b"--").or_else(|| arg.strip_prefix(b"-")) else {
        return !arg.starts_with(b"@");
    };
    let name = flag.split(|&byte| byte == b'=').next().unwrap_or_default();
    own_passes
        .iter()
        .chain(&["", "o"])
        .any(|known| known.as_bytes() == name)
}
