//! `rcir offload-wrapper`

use super::Backend;
use crate::output::Outputs;
use clap::{Args, ValueEnum};
use melior::ir::Module;
use rcir_dialect::{Keyword, Runtime, ops};
use rcir_emit::Kind;
use rcir_passes::{
    Host, LowerPrepare,
    builder::{Binding, Builder},
};
use rcir_support::{
    Failed, Input, files,
    ir::{NewOp, Op, Place},
    last_resort,
    llvm::Triple,
};
use std::{
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

const EXAMPLES: &str = "Examples:
  rcir-offload-wrapper --kind=openmp a.img b.img -o wrapper.bc
  rcir-offload-wrapper --kind=cuda --emit=obj kernels.fatbin -o wrapper.o";

/// Wraps device images in code that registers them, as llvm-offload-wrapper does
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct OffloadWrapper {
    /// The images, one for CUDA or HIP; - is standard input
    #[arg(required = true)]
    images: Vec<PathBuf>,
    /// The runtime to register with
    #[arg(long)]
    kind: RuntimeName,
    /// The host [default: this machine]
    #[arg(long, visible_alias = "target")]
    triple: Option<String>,
    /// The output file, or - for standard output
    #[arg(short, long = "output", alias = "o")]
    output: PathBuf,
    /// What to write
    #[arg(long, default_value = "bc")]
    emit: Emit,
    /// Wrap OpenMP images for a relocatable link; CUDA and HIP ignore it
    #[arg(long)]
    relocatable: bool,
    /// Define this symbol, for the linker's -u to pull the object out of an archive
    #[arg(long, value_name = "NAME", value_parser = parse_anchor)]
    anchor: Option<String>,
}

#[derive(ValueEnum, Clone, Copy)]
enum RuntimeName {
    Openmp,
    Cuda,
    Hip,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Emit {
    /// LLVM bitcode
    Bc,
    /// LLVM IR
    Llvm,
    /// A position-independent object
    Obj,
    /// The module in the rcir dialect
    Mlir,
}

fn parse_anchor(name: &str) -> Result<String, &'static str> {
    if rcir_dialect::is_fit_name(name) {
        Ok(name.to_owned())
    } else {
        Err(rcir_dialect::NAME_RULE)
    }
}

/// Copies a pipe or standard input to a file, whose size can be known.
fn spool(path: &Path) -> io::Result<NamedTempFile> {
    let mut copy = NamedTempFile::new()?;
    last_resort::remove_on_crash(copy.path());
    files::copy_stream(path, copy.as_file_mut())?;
    Ok(copy)
}

impl OffloadWrapper {
    pub fn run(self) -> Result<(), Failed> {
        let runtime = match self.kind {
            RuntimeName::Openmp => Runtime::OpenMp,
            RuntimeName::Cuda => Runtime::Cuda,
            RuntimeName::Hip => Runtime::Hip,
        };
        if let [_, second, ..] = &self.images[..]
            && runtime != Runtime::OpenMp
        {
            return Err(Failed::in_file(
                second.display(),
                format_args!("--kind={runtime} takes only one image"),
            ));
        }
        let host = Host::parse(&self.triple.clone().unwrap_or_else(|| Triple::native().text))
            .map_err(Failed::plain)?;
        let session = super::session();
        rcir_dialect::handle().load_dialect(session.context());
        let module = super::keep(Module::new(melior::ir::Location::unknown(
            session.context(),
        )));
        host.stamp(module);
        let copies: Result<Vec<_>, _> = (0..self.images.len())
            .map(|index| self.add_image(module, runtime, index))
            .collect();
        let _copies = copies?;
        if let Some(anchor) = &self.anchor {
            let builder = Builder::new(module, host);
            builder
                .symbol(anchor, Binding::HIDDEN)
                .constant()
                .zeroed(builder.types.i8);
        }

        let mut outputs = Outputs::default();
        let kind = match self.emit {
            Emit::Bc => Kind::Bitcode,
            Emit::Llvm => Kind::LlvmIr,
            Emit::Obj => Kind::Object,
            Emit::Mlir => {
                return outputs
                    .write(&self.output, |file| module.print(file))
                    .and_then(|()| outputs.commit());
            }
        };
        let lowering = LowerPrepare {
            priority: 101,
            ..LowerPrepare::default()
        };
        // The code runs once, and is not worth the time that optimising it takes.
        Backend {
            lowering,
            kind: Some(kind),
            level: 0,
            source_name: "offload.wrapper.module",
        }
        .write(module, &self.output, &mut outputs)?;
        outputs.commit()
    }

    /// Adds an `rcir.fatbin`, and gives the temporary file that it refers to, if any.
    fn add_image(
        &self,
        module: Op,
        runtime: Runtime,
        index: usize,
    ) -> Result<Option<NamedTempFile>, Failed> {
        let (cx, path) = (module.cx(), &self.images[index]);
        let is_stdin = path == Path::new("-");
        let name = Input::name_of(path);
        let unreadable =
            |error: io::Error| Failed::in_file(&name, format_args!("cannot read it: {error}"));
        let is_stream = is_stdin
            || path
                .metadata()
                .is_ok_and(|it| std::os::unix::fs::FileTypeExt::is_fifo(&it.file_type()));
        let copy = is_stream
            .then(|| spool(path))
            .transpose()
            .map_err(unreadable)?;
        let file = copy.as_ref().map_or(path.as_path(), NamedTempFile::path);
        let bytes = files::map(file).map_err(unreadable)?;
        rcir_image::check_complete(&bytes).map_err(|error| Failed::in_file(&name, error))?;

        let mut attributes = vec![
            ("sym_name", cx.string(&format!("image.{index}"))),
            runtime.attribute(cx),
        ];
        attributes.push(match is_stream && self.emit == Emit::Mlir {
            true => ("bytes", cx.string(&bytes[..])),
            false => ("file", cx.string(file.as_os_str().as_bytes())),
        });
        if runtime != Runtime::OpenMp {
            attributes.push(("entry_table", cx.unit()));
        } else if self.relocatable {
            attributes.push(("relocatable", cx.unit()));
        }
        let end = Place::End(module.body().expect("a module has a body"));
        NewOp {
            name: ops::FATBIN,
            attributes: &attributes,
            ..NewOp::default()
        }
        .insert(end, cx.location(&name, 0, 0));
        Ok(copy)
    }
}
