//! A file that the command line names as input.

use crate::{Failed, files, last_resort};
use std::{
    io,
    ops::Deref,
    path::{Path, PathBuf},
};

/// The bytes of a file, a pipe or standard input.
pub struct Input {
    /// What messages call it.
    pub name: String,
    /// Its path, if it can be read again, as a pipe cannot.
    pub file: Option<PathBuf>,
    /// All that it holds.
    pub bytes: Box<dyn Deref<Target = [u8]>>,
}

impl Input {
    /// What messages call the input at `path`.
    pub fn name_of(path: &Path) -> String {
        if path == Path::new("-") {
            "<stdin>".to_owned()
        } else {
            path.display().to_string()
        }
    }

    /// Maps a file, or reads a pipe or standard input (`-`) to its end. Files that it names are
    /// then found beside it, if it is a file.
    pub fn open(path: &Path) -> Result<Self, Failed> {
        let name = Self::name_of(path);
        last_resort::blame(&name);
        let file = (path != Path::new("-") && path.is_file()).then(|| path.to_owned());
        let folder = file.as_deref().and_then(Path::parent);
        files::set_base(folder.unwrap_or(Path::new("")));
        let read = || -> io::Result<Box<dyn Deref<Target = [u8]>>> {
            let mut bytes = Vec::new();
            match &file {
                Some(file) => return Ok(Box::new(files::map(file)?)),
                None => files::copy_stream(path, &mut bytes)?,
            }
            Ok(Box::new(bytes))
        };
        let bytes = read()
            .map_err(|error| Failed::in_file(&name, format_args!("cannot read it: {error}")))?;
        Ok(Self { name, file, bytes })
    }
}
