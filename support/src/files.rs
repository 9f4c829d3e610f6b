//! The files that a module names: where they are found, and which of them were read.
//!
//! This is state of the process, because MLIR creates passes by name and hands them nothing but
//! the module.

use memmap2::Mmap;
use std::{
    collections::BTreeSet,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

struct Files {
    base: PathBuf,
    read: BTreeSet<PathBuf>,
}

fn state() -> MutexGuard<'static, Files> {
    static FILES: Mutex<Files> = Mutex::new(Files {
        base: PathBuf::new(),
        read: BTreeSet::new(),
    });
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets the folder in which [`resolve`] starts. At first it is the current one.
pub fn set_base(folder: &Path) {
    state().base = folder.to_owned();
}

/// The file that a module means by `path`.
pub fn resolve(path: &Path) -> PathBuf {
    state().base.join(path)
}

/// Counts `path` among the files that the output depends on.
pub fn record(path: &Path) {
    state().read.insert(path.to_owned());
}

/// The files that the output depends on, sorted.
pub fn recorded() -> Vec<PathBuf> {
    state().read.iter().cloned().collect()
}

/// Opens and records a regular file, and gives its size.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    // Asked before opening, which on a pipe would wait for a writer.
    let metadata = path.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    record(path);
    Ok((File::open(path)?, metadata.len()))
}

/// Maps and records a regular file. Only the pages that are touched are read.
pub fn map(path: &Path) -> io::Result<Mmap> {
    let (file, _) = open(path)?;
    // SAFETY: like every compiler, we assume that inputs do not change while we run.
    unsafe { Mmap::map(&file) }
}
