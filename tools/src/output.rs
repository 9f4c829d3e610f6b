//! Output files, which change only when all of a run's have been written.

use rcir_support::{Failed, files, last_resort};
use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    os::{fd::AsFd, unix::fs::PermissionsExt},
    path::{Path, PathBuf},
};
use tempfile::TempPath;

/// The files of one run. Dropping it leaves every earlier file as it was.
#[derive(Default)]
pub struct Outputs {
    staged: Vec<(TempPath, PathBuf)>,
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path.set_file_name(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

impl Outputs {
    /// Writes what will replace `path`. Standard output (`-`), a device and a pipe are written in place.
    pub fn write<T>(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T, Failed> {
        self.open(path)
            .and_then(|mut file| write(&mut file))
            .map_err(|error| failure(path, &error))
    }

    /// Like [`Self::write`], for bytes that are at hand.
    pub fn write_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failed> {
        self.write(path, |file| file.write_all(bytes))
    }

    fn open(&mut self, path: &Path) -> io::Result<File> {
        if path == Path::new("-") {
            return io::stdout().as_fd().try_clone_to_owned().map(File::from);
        }
        if path.starts_with("/dev/fd")
            || path == Path::new("/dev/stdout")
            || path.metadata().is_ok_and(|it| !it.is_file())
        {
            return File::options().append(true).open(path);
        }
        let target = follow_links(path)?;
        let folder = std::path::absolute(&target)?
            .parent()
            .unwrap_or(Path::new("/"))
            .canonicalize()?;
        let target = folder.join(target.file_name().ok_or(io::ErrorKind::IsADirectory)?);
        if self.staged.iter().any(|(_, other)| *other == target) {
            return Err(io::Error::other("it is named as two outputs"));
        }
        let mut builder = tempfile::Builder::new();
        builder
            .prefix(".rcir-")
            .permissions(Permissions::from_mode(0o666));
        let (file, temporary) = builder
            .tempfile_in(folder)
            .map_err(|error| io::Error::from(error.kind()))?
            .into_parts();
        last_resort::remove_on_crash(&temporary);
        self.staged.push((temporary, target));
        Ok(file)
    }

    /// Puts every file in its place, unless one would replace a file that this run has read.
    pub fn commit(self) -> Result<(), Failed> {
        let inputs = files::recorded();
        let inputs: Vec<_> = inputs.iter().flat_map(|it| it.canonicalize()).collect();
        match self.staged.iter().find(|(_, path)| inputs.contains(path)) {
            Some((_, path)) => Err(failure(path, &io::Error::other("it is also an input"))),
            None => self.commit_over_inputs(),
        }
    }

    /// Puts every file in its place, for a tool that can rewrite its input.
    pub fn commit_over_inputs(self) -> Result<(), Failed> {
        self.staged.into_iter().try_for_each(|(temporary, path)| {
            temporary
                .persist(&path)
                .map_err(|it| failure(&path, &it.error))
        })
    }
}

fn failure(path: &Path, error: &io::Error) -> Failed {
    let name = if path == Path::new("-") {
        Path::new("<stdout>")
    } else {
        path
    };
    Failed::in_file(name.display(), format_args!("cannot write it: {error}"))
}
