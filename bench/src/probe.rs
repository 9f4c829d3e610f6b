//! Measures one command, from a fresh copy of this program.
//!
//! Linux counts the memory of the parent in a child's peak, and the benchmark itself grows large.

use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::Instant;

pub const FLAG: &str = "--probe";

/// Runs the command, dropping its output, and prints its seconds and its peak of bytes.
pub fn main(mut words: impl Iterator<Item = OsString>) -> Result<()> {
    let mut command = Command::new(words.next().context("no command")?);
    command.args(words).stdout(Stdio::null());
    let start = Instant::now();
    let status = command.status()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(status.success(), "{status}");

    // SAFETY: all zeros is a valid `rusage`, which the call then fills in.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    println!("{seconds} {}", usage.ru_maxrss * 1024);
    Ok(())
}
