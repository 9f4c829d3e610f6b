//! OffloadBinary, the container of LLVM's new offload driver (`llvm/Object/OffloadBinary.h`).

use std::ops::Range;

use crate::bytes::{Header, Prefix, range, slice, until_nul};
use crate::format::first_container;
use crate::walk::Entry;
use crate::{Error, Result};

pub(crate) const MAGIC: &[u8] = b"\x10\xff\x10\xad";
const HEADER_SIZE: usize = 32;
const ENTRY_SIZE: usize = 40;
/// Longer keys and values than any that are wanted here are cut, to keep the search linear.
const MAX_STRING: usize = 256;

/// Where the image lies in the OffloadBinary that `bytes` start with, or `None` if they start
/// with something else. Only headers are touched.
pub fn offload_payload(bytes: &[u8]) -> Result<Option<Range<usize>>> {
    if !bytes.starts_with(MAGIC) {
        return Ok(None);
    }
    let container = first_container(bytes)?;
    payload(container, &entry_header(container)?).map(Some)
}

fn header(bytes: &[u8]) -> Result<Header<'_, HEADER_SIZE>> {
    Header::at(bytes, 0, "the OffloadBinary's header")
}

pub(crate) fn len<'a>(mut prefix: impl Prefix<'a>) -> Result<u64> {
    let header = header(prefix(HEADER_SIZE))?;
    match (header.u32(4), header.u64(8)) {
        (1, size) if size >= HEADER_SIZE as u64 => Ok(size),
        (1, size) => Err(Error::malformed(
            8,
            format!("the OffloadBinary's size, {size}, is less than its header's"),
        )),
        (version, _) => Err(Error::malformed(
            4,
            format!("unsupported OffloadBinary version {version}"),
        )),
    }
}

fn entry_header(container: &[u8]) -> Result<Header<'_, ENTRY_SIZE>> {
    let offset = header(container)?.u64(16);
    Header::at(container, offset, "the OffloadBinary's entry")
}

fn payload(container: &[u8], entry: &Header<ENTRY_SIZE>) -> Result<Range<usize>> {
    let what = "the OffloadBinary's image";
    range(container, entry.u64(24), entry.u64(32), what)
}

pub(crate) fn entry(container: &[u8]) -> Result<Entry> {
    let entry = entry_header(container)?;
    let what = "the OffloadBinary's string table";
    let table_size = entry.u64(16).saturating_mul(16);
    let table = slice(container, entry.u64(8), table_size, what)?;
    let string = |offset: u64| -> Result<&[u8]> {
        let rest = &container[range(container, offset, 1, what)?.start..];
        Ok(until_nul(&rest[..rest.len().min(MAX_STRING)]))
    };
    let mut arch: &[u8] = b"";
    for pair in table.chunks_exact(16) {
        let pair = Header::<16>::at(pair, 0, what)?;
        if string(pair.u64(0))? == b"arch" {
            arch = string(pair.u64(8))?;
        }
    }
    let arch = String::from_utf8_lossy(arch).into_owned();
    Ok(Entry::new(payload(container, &entry)?, arch))
}
