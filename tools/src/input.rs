//! An input file that may be a device image.

use rcir_passes::{Listing, Purpose, import};
use rcir_support::{Failed, Source, files, last_resort, llvm};
use std::{
    io,
    ops::Deref,
    path::{Path, PathBuf},
};

/// A file with one of these is meant as an image, even if it is damaged or empty.
const IMAGE_EXTENSIONS: [&str; 6] = ["fatbin", "cubin", "ptx", "hipfb", "hsaco", "co"];

pub struct Input {
    /// What messages call it.
    pub name: String,
    /// Its path, if it can be read again, as a pipe cannot.
    pub file: Option<PathBuf>,
    pub bytes: Box<dyn Deref<Target = [u8]>>,
}

impl Input {
    /// Maps a file, or reads a pipe or standard input (`-`) to its end.
    pub fn open(path: &Path) -> Result<Self, Failed> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin {
            "<stdin>".to_owned()
        } else {
            path.display().to_string()
        };
        last_resort::blame(&name);
        let file = (!is_stdin && path.is_file()).then(|| path.to_owned());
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

    /// What it offers, if it is a library of bitcode.
    pub fn library(&'static self) -> Result<Option<Listing>, Failed> {
        let read = || {
            last_resort::blame(&self.name);
            Listing::read(&self.name, &self.bytes)
                .map_err(|error| Failed::in_file(&self.name, error))
        };
        llvm::is_bitcode(&self.bytes).then(read).transpose()
    }

    /// The module that it is or, for an image, the one that describes it.
    pub fn into_source(self) -> Result<Source, Failed> {
        let file = self.file.as_deref();
        files::set_base(file.and_then(Path::parent).unwrap_or(Path::new("")));
        let extension = file.and_then(Path::extension).unwrap_or_default();
        if rcir_image::identify(&self.bytes).is_none()
            && !IMAGE_EXTENSIONS.iter().any(|it| extension == *it)
        {
            // With room for the NUL that the parser needs.
            let mut text = Vec::with_capacity(self.bytes.len() + 1);
            text.extend_from_slice(&self.bytes);
            return Source::new(self.name, text);
        }
        let text = self.import(
            file.and_then(Path::file_name).map(Path::new),
            Purpose::Building,
        )?;
        Source::new(format!("{} (as imported)", self.name), text.into_bytes())
    }

    /// The dialect for an image, which it refers to as `path`.
    pub fn import(&self, path: Option<&Path>, purpose: Purpose) -> Result<String, Failed> {
        import(&self.bytes, path, purpose).map_err(|error| Failed::in_file(&self.name, error))
    }
}
