//! The `rcir` program: each subcommand is a short list of passes and a writer.

#![forbid(unsafe_code)]

mod arguments;
mod commands;
mod depfile;
mod input;
mod output;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{
    build::Build, completions::Completions, import::Import, inspect::Inspect,
    offload_wrapper::OffloadWrapper, opt, translate::Translate,
};
use rcir_support::{Failed, last_resort, llvm};
use std::{env, ffi::OsString, process::ExitCode, sync::LazyLock};

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), llvm::VERSION));

const EXAMPLES: &str = "Examples:
  rcir build kernels.fatbin -o kernels.o --header=kernels.h
  rcir import kernels.fatbin -o kernels.mlir
  rcir inspect libkernels.so";

/// Writes the host half of a GPU program
#[derive(Parser)]
#[command(name = "rcir", version = VERSION.as_str(), propagate_version = true, after_help = EXAMPLES)]
struct Rcir {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(Box<Build>),
    Import(Import),
    Inspect(Inspect),
    /// Runs passes on MLIR, with mlir-opt's flags
    Opt,
    Translate(Translate),
    OffloadWrapper(OffloadWrapper),
    Completions(Completions),
}

fn run(args: Vec<OsString>) -> Result<(), Failed> {
    if args.get(1).is_some_and(|name| name == "opt") {
        return opt::run(&args[2..]);
    }
    match arguments::parse::<Rcir>(Rcir::command(), args)?.map(|parsed| parsed.command) {
        Some(Command::Build(command)) => command.run(),
        Some(Command::Import(command)) => command.run(),
        Some(Command::Inspect(command)) => command.run(),
        Some(Command::Opt) => opt::run(&[]),
        Some(Command::Translate(command)) => command.run(),
        Some(Command::OffloadWrapper(command)) => command.run(),
        Some(Command::Completions(command)) => command.run(Rcir::command()),
        None => Ok(()),
    }
}

fn main() -> ExitCode {
    rcir_support::heap::prefer_huge_pages();
    last_resort::install();
    run(env::args_os().collect()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
