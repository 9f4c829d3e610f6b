//! `rcir inspect`

use crate::{input, output::Outputs};
use clap::Args;
use rcir_image::report;
use rcir_support::{Failed, Input};
use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

const EXAMPLES: &str = "Examples:
  rcir inspect kernels.fatbin
  rcir inspect libnccl.so --json
  rcir inspect libnccl_device.bc";

/// Lists the device images in a file, with their kernels and variables, or what a bitcode library exports
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// A device image, a bitcode library, or an object, archive, program or library that holds some; - is standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also list relocatable CUDA code that has been linked into other images of the file
    #[arg(long)]
    all: bool,
}

impl Inspect {
    pub fn run(self) -> Result<(), Failed> {
        let input: &Input = Box::leak(Box::new(Input::open(&self.file)?));
        if let Some(library) = input::library(input)? {
            return print(|out| match self.json {
                true => library.write_json(out),
                false => library.write_table(out),
            });
        }
        let read = if self.all {
            rcir_image::read_all
        } else {
            rcir_image::read
        };
        let images = read(&input.bytes).map_err(|error| Failed::in_file(&input.name, error))?;
        print(|out| match self.json {
            true => report::write_json(&images, out),
            false => report::write_table(&images, out),
        })
    }
}

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
fn print(
    write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
) -> Result<(), Failed> {
    Outputs::default().write(Path::new("-"), |file| {
        let mut out = BufWriter::with_capacity(1 << 16, file as &mut dyn Write);
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    })
}
