//! The hardware and software that the figures come from.

use crate::bench::Bench;
use anyhow::Result;
use std::{env, fs, thread};

fn field(file: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.trim_matches([' ', '\t', ':', '=', '"']).into())
}

pub fn describe(bench: &Bench) -> Result<String> {
    let processor = field("/proc/cpuinfo", "model name").unwrap_or(env::consts::ARCH.into());
    let cores = thread::available_parallelism()?;
    let memory = field("/proc/meminfo", "MemTotal").unwrap_or_default();
    let gibibytes = memory.trim_end_matches(" kB").parse::<f64>()? / f64::from(1 << 20);
    let system = field("/etc/os-release", "PRETTY_NAME").unwrap_or(env::consts::OS.into());
    let files = bench.run("findmnt --noheadings --first-only --output=FSTYPE --target=.")?;
    let llvm = bench.run("llvm-config --version")?;
    let (files, llvm) = (files.trim(), llvm.trim());
    Ok(format!(
        "{processor}, {cores} cores, {gibibytes:.0} GiB of memory; {system}, files on {files}; \
         LLVM {llvm}."
    ))
}
