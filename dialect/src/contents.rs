//! An image's bytes, which stay in their file until the output is written.

use crate::{Image, ImageSource};
use rcir_support::{
    Failed, OrReport, files,
    ir::{AttributeExt, Op},
};
use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read, Write},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// Some bytes, then perhaps a file's, then some more.
pub struct Contents<'c> {
    before: &'c [u8],
    file: Option<(PathBuf, u64)>,
    after: &'c [u8],
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("cannot read the image '{}': {error}", path.display())
}

impl<'c> Contents<'c> {
    /// Those of an image that has `file` or `bytes`. A file that cannot be opened is an error.
    pub fn of(image: &Image<'c>) -> Result<Option<Self>, Failed> {
        Ok(match image.source {
            ImageSource::Bytes(bytes) => Some(Self {
                before: bytes,
                file: None,
                after: &[],
            }),
            ImageSource::File {
                path,
                before,
                after,
            } => {
                let path = files::resolve(path);
                let opened = files::open(&path).map_err(|error| unreadable(&path, &error));
                let (_, size) = opened.or_report(image.op.location())?;
                Some(Self {
                    before,
                    file: Some((path, size)),
                    after,
                })
            }
            ImageSource::Absent | ImageSource::External(_) => None,
        })
    }

    /// Their number.
    pub fn size(&self) -> u64 {
        (self.before.len() + self.after.len()) as u64
            + self.file.as_ref().map_or(0, |(_, size)| *size)
    }

    /// Copies them to `out`. From file to file the kernel does it.
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.before)?;
        if let Some((path, size)) = &self.file {
            let file =
                File::open(path).map_err(|error| io::Error::other(unreadable(path, &error)))?;
            if io::copy(&mut file.take(*size), out)? != *size {
                return Err(io::Error::other(unreadable(
                    path,
                    &io::ErrorKind::UnexpectedEof.into(),
                )));
            }
        }
        out.write_all(self.after)
    }
}

/// A global that the lowering only declares, and whose bytes the writer of the output supplies.
pub struct DeferredImage<'c> {
    /// The `llvm.mlir.global`, which has the name, the section and the alignment.
    pub global: Op<'c>,
    /// Whether its linkage is to be `private`, and not `internal`.
    pub is_private: bool,
    /// Its bytes.
    pub contents: Contents<'c>,
}

impl<'c> DeferredImage<'c> {
    const ATTRIBUTE: &'static str = "rcir.deferred";

    /// Records this on the global.
    pub fn attach(&self) {
        let (
            cx,
            Contents {
                before,
                file,
                after,
            },
        ) = (self.global.cx(), &self.contents);
        let mut parts = vec![
            cx.integer(32, self.is_private.into()),
            cx.string(before),
            cx.string(after),
        ];
        if let Some((path, size)) = file {
            parts.extend([
                cx.string(path.as_os_str().as_bytes()),
                cx.integer(64, *size as i64),
            ]);
        }
        self.global.set_attribute(Self::ATTRIBUTE, cx.array(&parts));
    }

    /// What [`attach`](Self::attach) recorded on `global`.
    pub fn read(global: Op<'c>) -> Option<Self> {
        let parts = global.attribute(Self::ATTRIBUTE)?.elements()?;
        let ([is_private, before, after], file) = parts.split_first_chunk()?;
        let file = match file {
            [path, size] => Some((
                OsStr::from_bytes(path.bytes()?).into(),
                size.integer()? as u64,
            )),
            _ => None,
        };
        let contents = Contents {
            before: before.bytes()?,
            file,
            after: after.bytes()?,
        };
        Some(Self {
            global,
            is_private: is_private.integer()? != 0,
            contents,
        })
    }
}
