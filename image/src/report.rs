//! What `rcir inspect` prints.

use std::io::{self, Write};

use serde::Serialize;

use crate::{Compression, Image, Kernel};

/// Writes `{"images": [...]}` and a line break.
pub fn write_json(images: &[Image], mut out: impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        images: &'a [Image],
    }
    serde_json::to_writer(&mut out, &Report { images })?;
    writeln!(out)
}

/// Writes a heading for each image, and a row for each of its kernels and variables.
pub fn write_table(images: &[Image], mut out: impl Write) -> io::Result<()> {
    if images.is_empty() {
        return writeln!(out, "no device images");
    }
    for (index, image) in images.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_heading(index + 1, image, &mut out)?;
        if !image.kernels.is_empty() || !image.variables.is_empty() {
            writeln!(out, "  KIND         BYTES  NAME(OFFSET:SIZE TYPE, ...)")?;
        }
        for kernel in &image.kernels {
            write_kernel(kernel, &mut out)?;
        }
        for variable in &image.variables {
            write_row(
                variable.space.name(),
                variable.size,
                &variable.name,
                &mut out,
            )?;
            writeln!(out)?;
        }
    }
    Ok(())
}

fn write_heading(number: usize, image: &Image, out: &mut impl Write) -> io::Result<()> {
    write!(out, "image {number}: {}", image.kind.name())?;
    if !image.arch.is_empty() {
        write!(out, " for {}", image.arch.escape_debug())?;
    }
    write!(out, ", {} bytes", image.size)?;
    if image.compression != Compression::None {
        write!(out, ", {}", image.compression.name())?;
    }
    if image.relocatable {
        write!(out, ", relocatable")?;
    }
    if let Some(member) = &image.member {
        write!(out, ", in {}", member.escape_debug())?;
    }
    if !image.kind.is_readable() {
        write!(out, " (contents not read)")?;
    }
    writeln!(out)
}

fn write_row(kind: &str, size: u64, name: &str, out: &mut impl Write) -> io::Result<()> {
    write!(out, "  {kind:<8}{size:>10}  ")?;
    // A name comes from the file, and must not drive the terminal.
    match name.bytes().all(|byte| byte.is_ascii_graphic()) {
        true => out.write_all(name.as_bytes()),
        false => write!(out, "{}", name.escape_debug()),
    }
}

fn write_kernel(kernel: &Kernel, out: &mut impl Write) -> io::Result<()> {
    let size = kernel
        .params
        .last()
        .map_or(0, |last| last.offset + last.size);
    write_row("kernel", size, &kernel.name, out)?;
    write!(out, "(")?;
    for (index, param) in kernel.params.iter().enumerate() {
        let separator = if index > 0 { ", " } else { "" };
        write!(out, "{separator}{}:{}", param.offset, param.size)?;
        if let Some(ty) = param.ty {
            write!(out, " {ty}")?;
        }
    }
    writeln!(out, ")")
}
