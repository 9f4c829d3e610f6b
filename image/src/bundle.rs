//! Clang's offload bundle, plain and compressed (clang's `docs/ClangOffloadBundler.rst`).

use md5::{Digest, Md5};

use crate::bytes::{Header, Prefix, range, slice};
use crate::limits::Budget;
use crate::pack::Packed;
use crate::walk::Entry;
use crate::{Compression, Error, ErrorKind, Format, Result, code_object, identify};

pub(crate) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(crate) const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const HEADER_SIZE: usize = 32;
const ENTRY_SIZE: usize = 24;
/// The HIP runtime maps code objects in place.
const PAYLOAD_ALIGN: usize = 4096;
/// The format demands a host entry. It is empty, and no runtime reads its triple.
const HOST_ID: &str = "host-x86_64-unknown-linux-gnu-";
const DEVICE_ID_PREFIX: &str = "hipv4-amdgcn-amd-amdhsa--";

/// Calls `visit` with each entry's offset, size and id, and gives the end of the table.
fn visit_table<'a>(
    mut prefix: impl Prefix<'a>,
    mut visit: impl FnMut(u64, u64, &'a [u8]) -> Result<()>,
) -> Result<u64> {
    let count = Header::<HEADER_SIZE>::at(prefix(HEADER_SIZE), 0, "the bundle's header")?.u64(24);
    let what = "the bundle's table of entries";
    let mut at = HEADER_SIZE;
    for _ in 0..count {
        let entry = Header::<ENTRY_SIZE>::at(prefix(at + ENTRY_SIZE), at as u64, what)?;
        let id_len = entry.u64(16);
        if id_len == 0 || id_len > u16::MAX.into() {
            let message = format!("a bundle entry's id has the impossible length {id_len}");
            return Err(Error::malformed(at + 16, message));
        }
        let id_start = at + ENTRY_SIZE;
        at = id_start + id_len as usize;
        let id = slice(prefix(at), id_start as u64, id_len, what)?;
        visit(entry.u64(0), entry.u64(8), id)?;
    }
    Ok(at as u64)
}

pub(crate) fn len<'a>(prefix: impl Prefix<'a>) -> Result<u64> {
    let mut end = 0;
    let table_end = visit_table(prefix, |offset, size, _| {
        if size > 0 {
            end = offset.saturating_add(size).max(end);
        }
        Ok(())
    })?;
    Ok(end.max(table_end))
}

/// The device entries.
pub(crate) fn entries(bundle: &[u8], budget: &Budget) -> Result<Vec<Entry>> {
    let (mut entries, mut total) = (Vec::new(), 0);
    let visit = |offset, size, id: &[u8]| {
        if size == 0 || is_host_id(id) {
            return Ok(());
        }
        let payload = range(bundle, offset, size, "the bundle's entry")?;
        total += payload.len();
        if total > bundle.len() {
            let message = format!("the bundle's entry of {size} bytes overlaps another");
            return Err(Error::malformed(payload.start, message));
        }
        entries.push(Entry::new(payload, budget.name::<Entry>(arch_of_id(id))?));
        Ok(())
    };
    visit_table(|_| bundle, visit)?;
    Ok(entries)
}

pub(crate) fn is_host_id(id: &[u8]) -> bool {
    id.starts_with(b"host-")
}

/// The end of `<kind>-<triple>-<arch>`, where the triple has three parts or four.
pub(crate) fn arch_of_id(id: &[u8]) -> &[u8] {
    let find = |start: &[u8]| memchr::memmem::find(id, start);
    let dash = find(b"-gfx").or_else(|| find(b"-sm_"));
    dash.map_or(b"", |dash| &id[dash + 1..])
}

struct CompressedHeader {
    size: usize,
    /// Version 1 does not state it.
    total_size: Option<u64>,
    compression: Compression,
    expanded_size: u64,
}

fn compressed_header<'a>(mut prefix: impl Prefix<'a>) -> Result<CompressedHeader> {
    let what = "the compressed bundle's header";
    let start = Header::<8>::at(prefix(8), 0, what)?;
    let (size, total_size, expanded_size) = match start.u16(4) {
        1 => {
            let header = Header::<20>::at(prefix(20), 0, what)?;
            (20, None, header.u32(8).into())
        }
        2 => {
            let header = Header::<24>::at(prefix(24), 0, what)?;
            (24, Some(header.u32(8).into()), header.u32(12).into())
        }
        3 => {
            let header = Header::<32>::at(prefix(32), 0, what)?;
            (32, Some(header.u64(8)), header.u64(16))
        }
        version => {
            let message = format!("unsupported compressed bundle version {version}");
            return Err(Error::malformed(4, message));
        }
    };
    let compression = match start.u16(6) {
        0 => Compression::Zlib,
        1 => Compression::Zstd,
        method => {
            let message = format!("unknown compression method {method}");
            return Err(Error::malformed(6, message));
        }
    };
    if let Some(total) = total_size.filter(|&total| total < size as u64) {
        let message = format!("the compressed bundle's size, {total}, is less than its header's");
        return Err(Error::malformed(8, message));
    }
    Ok(CompressedHeader {
        size,
        total_size,
        compression,
        expanded_size,
    })
}

pub(crate) fn compressed_len<'a>(prefix: impl Prefix<'a>) -> Result<u64> {
    let message = "a compressed bundle of version 1 does not state its length";
    let total_size = compressed_header(prefix)?.total_size;
    total_size.ok_or_else(|| Error::malformed(4, message))
}

/// The compressed bundle that `bytes` start with.
pub(crate) fn first_compressed(bytes: &[u8]) -> Result<&[u8]> {
    let header = compressed_header(|_| bytes)?;
    match (header.total_size, header.compression) {
        (Some(total), _) => slice(bytes, 0, total, "the compressed bundle"),
        (None, Compression::Zstd) => {
            let message = "the compressed bundle's zstd frame is cut off or damaged";
            let frame = zstd::zstd_safe::find_frame_compressed_size(&bytes[header.size..])
                .map_err(|_| Error::new(ErrorKind::CutOff, header.size, message))?;
            Ok(&bytes[..header.size + frame])
        }
        (None, _) => Ok(bytes),
    }
}

/// The plain bundle inside a compressed one.
pub(crate) fn compressed_entry(bundle: &[u8]) -> Result<Entry> {
    let header = compressed_header(|_| bundle)?;
    Ok(Entry {
        compression: header.compression,
        expanded_size: header.expanded_size,
        ..Entry::new(header.size..bundle.len(), String::new())
    })
}

/// A bundle for the HIP runtime. Each of `code_objects` names its own architecture.
pub fn write_bundle(code_objects: &[&[u8]], compression: Compression) -> Result<Vec<u8>> {
    let mut bundle = table(code_objects)?;
    for code_object in code_objects {
        bundle.resize(bundle.len().next_multiple_of(PAYLOAD_ALIGN), 0);
        bundle.extend_from_slice(code_object);
    }
    let method: u16 = match compression {
        Compression::None => return Ok(bundle),
        Compression::Zlib => 0,
        Compression::Zstd => 1,
        Compression::Lz4 => return Err(Error::malformed(0, "a bundle cannot use lz4")),
    };
    // Version 2 has 32-bit sizes, but older runtimes read it.
    let data = compression.compress(&bundle)?;
    let mut out = COMPRESSED_MAGIC.to_vec();
    let short_sizes = (u32::try_from(24 + data.len()), u32::try_from(bundle.len()));
    if let (Ok(total), Ok(expanded)) = short_sizes {
        out.extend([2, method].map(u16::to_le_bytes).as_flattened());
        out.extend([total, expanded].map(u32::to_le_bytes).as_flattened());
    } else {
        let sizes = [32 + data.len() as u64, bundle.len() as u64];
        out.extend([3, method].map(u16::to_le_bytes).as_flattened());
        out.extend(sizes.map(u64::to_le_bytes).as_flattened());
    }
    out.extend(&Md5::digest(&bundle)[..8]);
    out.extend(data);
    Ok(out)
}

pub(crate) fn pack(code_object: &[u8]) -> Result<Packed<'_>> {
    Ok(Packed {
        header: table(&[code_object])?,
        payload: code_object,
        padding: 0,
    })
}

/// All that comes before the first of `code_objects`.
fn table(code_objects: &[&[u8]]) -> Result<Vec<u8>> {
    let mut entries = vec![(HOST_ID.to_owned(), 0)];
    for code_object in code_objects {
        if identify(code_object) != Some(Format::CodeObject) {
            let expected = Format::CodeObject.description();
            return Err(Error::unrecognised(code_object, expected));
        }
        let arch = code_object::arch(code_object)?;
        let id = format!("{DEVICE_ID_PREFIX}{arch}");
        if entries.iter().any(|(other, _)| *other == id) {
            let message = format!("a bundle cannot hold two code objects for {arch}");
            return Err(Error::malformed(0, message));
        }
        entries.push((id, code_object.len()));
    }
    let table_size: usize = entries.iter().map(|(id, _)| ENTRY_SIZE + id.len()).sum();
    let first_payload = (HEADER_SIZE + table_size).next_multiple_of(PAYLOAD_ALIGN);
    let mut table = MAGIC.to_vec();
    table.extend((entries.len() as u64).to_le_bytes());
    let mut offset = first_payload;
    for (id, size) in entries {
        let fields = [offset, size, id.len()].map(|field| (field as u64).to_le_bytes());
        table.extend(fields.as_flattened());
        table.extend(id.as_bytes());
        offset = (offset + size).next_multiple_of(PAYLOAD_ALIGN);
    }
    table.resize(first_payload, 0);
    Ok(table)
}
