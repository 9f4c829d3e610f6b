//! Bounds-checked access to little-endian structures.

use std::ops::Range;

use crate::{Error, ErrorKind, Result};

/// The `size` bytes at `offset`, which the error calls `what`.
pub(crate) fn range(bytes: &[u8], offset: u64, size: u64, what: &str) -> Result<Range<usize>> {
    let len = bytes.len() as u64;
    match offset.checked_add(size) {
        Some(end) if end <= len => Ok(offset as usize..end as usize),
        _ => {
            let left = len.saturating_sub(offset);
            let message = format!("{what} is cut off: it needs {size} bytes and has {left}");
            let offset = usize::try_from(offset).unwrap_or(usize::MAX);
            Err(Error::new(ErrorKind::CutOff, offset, message))
        }
    }
}

/// [`range`], as a slice.
pub(crate) fn slice<'a>(bytes: &'a [u8], offset: u64, size: u64, what: &str) -> Result<&'a [u8]> {
    Ok(&bytes[range(bytes, offset, size, what)?])
}

/// A header of `N` bytes, all present. Fields are named by constant offsets within it.
pub(crate) struct Header<'a, const N: usize>(&'a [u8]);

impl<'a, const N: usize> Header<'a, N> {
    pub fn at(bytes: &'a [u8], offset: u64, what: &str) -> Result<Self> {
        slice(bytes, offset, N as u64, what).map(Self)
    }

    pub fn u16(&self, at: usize) -> u16 {
        u16::from_le_bytes(self.field(at))
    }

    pub fn u32(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.field(at))
    }

    pub fn u64(&self, at: usize) -> u64 {
        u64::from_le_bytes(self.field(at))
    }

    fn field<const SIZE: usize>(&self, at: usize) -> [u8; SIZE] {
        *self.0[at..]
            .first_chunk()
            .expect("the field lies inside the header")
    }
}

/// `bytes` up to their first NUL.
pub(crate) fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

/// Gives the first `n` bytes of a container, or all that there are.
pub(crate) trait Prefix<'a>: FnMut(usize) -> &'a [u8] {}

impl<'a, F: FnMut(usize) -> &'a [u8]> Prefix<'a> for F {}
