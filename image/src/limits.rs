//! The most that one file may ask of the readers. Each is far above what real libraries hold.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Error, ErrorKind, Result};

/// How deep archives, host files and containers may nest.
pub const MAX_DEPTH: u32 = 8;

/// The bytes that all the compressed data in a file of `file_size` bytes may expand to.
pub fn max_decompressed(file_size: usize) -> u64 {
    (1 << 30) + 100 * file_size as u64
}

/// The bytes of names, layouts and initial values that a file of `file_size` bytes may describe.
pub fn max_metadata(file_size: usize) -> u64 {
    (256 << 20) + 16 * file_size as u64
}

/// What is left of one file's limits. The threads that read the file share it.
pub(crate) struct Budget {
    pub decompressed: Allowance,
    pub metadata: Allowance,
}

impl Budget {
    pub fn new(file_size: usize) -> Self {
        let allowance = |what, limit| Allowance {
            what,
            limit,
            left: AtomicU64::new(limit),
        };
        Self {
            decompressed: allowance("decompressed data", max_decompressed(file_size)),
            metadata: allowance("names and layouts", max_metadata(file_size)),
        }
    }

    /// Pays for one `T` called `name`, and gives the name as text.
    pub fn name<T>(&self, name: &[u8]) -> Result<String> {
        self.metadata.spend((size_of::<T>() + name.len()) as u64)?;
        Ok(String::from_utf8_lossy(name).into_owned())
    }

    /// Pays for `count` values of `T`.
    pub fn items<T>(&self, count: usize) -> Result<()> {
        self.metadata.spend(size_of::<T>() as u64 * count as u64)
    }
}

pub(crate) struct Allowance {
    what: &'static str,
    limit: u64,
    left: AtomicU64,
}

impl Allowance {
    pub fn spend(&self, size: u64) -> Result<()> {
        let spent = self
            .left
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(size));
        spent.map(drop).map_err(|_| {
            let Self { what, limit, .. } = self;
            let message = format!(
                "{size} more bytes of {what} would pass the limit, {limit} for a file of this size"
            );
            Error::new(ErrorKind::Limit, 0, message)
        })
    }
}
