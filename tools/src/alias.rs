//! What the tiny programs share. Only `rcir` holds LLVM.

use std::{
    env,
    io::{self, Write},
    os::unix::process::CommandExt,
    process::{Command, ExitCode},
};

/// Becomes the `rcir` beside this program, running `subcommand`.
pub fn run(subcommand: &str) -> ExitCode {
    let error = match env::current_exe() {
        Ok(own) => Command::new(own.with_file_name("rcir"))
            .arg(subcommand)
            .args(env::args_os().skip(1))
            .exec(),
        Err(error) => error,
    };
    _ = writeln!(
        io::stderr(),
        "error: cannot run the 'rcir' that belongs beside 'rcir-{subcommand}': {error}"
    );
    ExitCode::FAILURE
}
