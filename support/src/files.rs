//! The files that a module names: where they are found, and which of them were read.
//!
//! This is state of the process, because MLIR creates passes by name and hands them nothing but
//! the module.

use memmap2::Mmap;
use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A pipe or a device may never end.
const MAX_STREAM_GIB: u64 = 1;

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

/// Asks the file system for room for `size` bytes in `file`, if it is one that takes such requests.
/// ext4 then writes faster, and does not stop to flush when the file replaces another.
pub fn make_room(file: &File, size: u64) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and the file's size and bytes stay as they are.
    unsafe {
        libc::fallocate(
            std::os::fd::AsRawFd::as_raw_fd(file),
            libc::FALLOC_FL_KEEP_SIZE,
            0,
            size as libc::off_t,
        );
    }
}

/// Maps and records a regular file. Only the pages that are touched are read.
pub fn map(path: &Path) -> io::Result<Mmap> {
    let (file, _) = open(path)?;
    // SAFETY: like every compiler, we assume that inputs do not change while we run.
    unsafe { Mmap::map(&file) }
}

/// Copies standard input (`-`), a pipe or a device to `out`.
pub fn copy_stream(path: &Path, out: &mut impl Write) -> io::Result<()> {
    let limit = MAX_STREAM_GIB << 30;
    let copied = match path == Path::new("-") {
        true => io::copy(&mut io::stdin().lock().take(limit + 1), out)?,
        false => io::copy(&mut File::open(path)?.take(limit + 1), out)?,
    };
    if copied > limit {
        let message = format!("only a regular file may have more than {MAX_STREAM_GIB} GiB");
        return Err(io::Error::other(message));
    }
    Ok(())
}
