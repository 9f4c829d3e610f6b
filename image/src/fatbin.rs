//! NVIDIA's fatbin. The format is unpublished: this follows what `fatbinary` 12 and 13 write.

use std::fmt;

use crate::bytes::{Header, Prefix, range};
use crate::limits::Budget;
use crate::pack::Packed;
use crate::walk::Entry;
use crate::{Compression, Error, Format, Kind, Result, cubin, identify, ptx};

pub(crate) const MAGIC: &[u8] = b"\x50\xed\x55\xba";
const HEADER_SIZE: usize = 16;
const ENTRY_SIZE: usize = 64;
const ALIGN: usize = 8;

/// The offsets of an entry's fields.
mod field {
    pub const KIND: usize = 0;
    pub const ENTRY_VERSION: usize = 2;
    pub const HEADER_SIZE: usize = 4;
    pub const PAYLOAD_SIZE: usize = 8;
    pub const COMPRESSED_SIZE: usize = 16;
    pub const RECORD_OFFSET: usize = 20;
    pub const MINOR: usize = 24;
    pub const MAJOR: usize = 26;
    pub const ARCH: usize = 28;
    pub const FLAGS: usize = 40;
    pub const OBFUSCATION_KEY: usize = 48;
    pub const EXPANDED_SIZE: usize = 56;
}

const KIND_PTX: u16 = 1;
const KIND_CUBIN: u16 = 2;
const KIND_LTO_IR: u16 = 8;

const FLAGS_64_BIT_LINUX: u64 = 0x11;
const FLAG_LZ4: u64 = 0x2000;
const FLAG_ZSTD: u64 = 0x8000;
const FLAG_HAS_COMPAT: u64 = 0x100_0000;
const SUFFIX_FLAGS: [(char, u64); 2] = [('a', 0x10_0000), ('f', 0x20_0000)];

/// An NVIDIA architecture.
#[derive(Clone, Copy)]
pub(crate) struct Sm {
    pub number: u32,
    /// `a` for code that needs this very chip, `f` for code that needs its family.
    pub suffix: Option<char>,
}

impl Sm {
    pub fn parse(name: &str) -> Option<Self> {
        let rest = (name.strip_prefix("sm_")).or_else(|| name.strip_prefix("compute_"))?;
        let suffix = rest.chars().last().filter(|c| matches!(c, 'a' | 'f'));
        let digits = &rest[..rest.len() - usize::from(suffix.is_some())];
        let number = digits.parse().ok()?;
        Some(Self { number, suffix })
    }
}

impl fmt::Display for Sm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "sm_{}", self.number)?;
        self.suffix.map_or(Ok(()), |suffix| write!(f, "{suffix}"))
    }
}

fn header(bytes: &[u8]) -> Result<Header<'_, HEADER_SIZE>> {
    Header::at(bytes, 0, "the fatbin's header")
}

pub(crate) fn len<'a>(mut prefix: impl Prefix<'a>) -> Result<u64> {
    let header = header(prefix(HEADER_SIZE))?;
    let (version, header_size) = (header.u16(4), header.u16(6));
    if version != 1 {
        let message = format!("unsupported fatbin version {version}");
        return Err(Error::malformed(4, message));
    }
    if usize::from(header_size) < HEADER_SIZE {
        let message = format!("the fatbin's header has the impossible size {header_size}");
        return Err(Error::malformed(6, message));
    }
    Ok(header.u64(8).saturating_add(header_size.into()))
}

pub(crate) fn entries(fatbin: &[u8], budget: &Budget) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut at = usize::from(header(fatbin)?.u16(6));
    while at < fatbin.len() {
        let entry = Header::<ENTRY_SIZE>::at(fatbin, at as u64, "the fatbin's entry")?;
        let header_size = entry.u32(field::HEADER_SIZE);
        if (header_size as usize) < ENTRY_SIZE {
            let message = format!("a fatbin entry's header has the impossible size {header_size}");
            return Err(Error::malformed(at + field::HEADER_SIZE, message));
        }
        let start = at as u64 + u64::from(header_size);
        let what = "the fatbin's image";
        let mut payload = range(fatbin, start, entry.u64(field::PAYLOAD_SIZE), what)?;
        at = payload.end;

        let flags = entry.u64(field::FLAGS);
        let compression = match flags & (FLAG_LZ4 | FLAG_ZSTD) {
            0 => Compression::None,
            FLAG_LZ4 => Compression::Lz4,
            _ => Compression::Zstd,
        };
        let mut expanded_size = payload.len() as u64;
        if compression != Compression::None {
            let size = entry.u32(field::COMPRESSED_SIZE).into();
            payload = range(&fatbin[..at], start, size, what)?;
            expanded_size = entry.u64(field::EXPANDED_SIZE);
        }
        let suffix = SUFFIX_FLAGS.iter().find(|(_, flag)| flags & flag != 0);
        let sm = Sm {
            number: entry.u32(field::ARCH),
            suffix: suffix.map(|&(suffix, _)| suffix),
        };
        let kind = match entry.u16(field::KIND) {
            KIND_LTO_IR => Kind::LtoIr,
            _ if entry.u64(field::OBFUSCATION_KEY) != 0 => Kind::Unknown,
            KIND_PTX => Kind::Ptx,
            KIND_CUBIN => Kind::Cubin,
            _ => Kind::Unknown,
        };
        budget.items::<Entry>(1)?;
        entries.push(Entry {
            kind: Some(kind),
            compression,
            expanded_size,
            ..Entry::new(payload, sm.to_string())
        });
    }
    Ok(entries)
}

/// A fatbin of cubins and PTX files, each of which names its own architecture. A fatbin among
/// them gives its entries as they are.
pub fn write_fatbin(images: &[&[u8]], compression: Compression) -> Result<Vec<u8>> {
    let mut fatbin = vec![0; HEADER_SIZE];
    for image in images {
        if identify(image) == Some(Format::Fatbin) {
            fatbin.extend_from_slice(entry_bytes(image)?);
            continue;
        }
        let image = Bare::parse(image)?;
        if compression == Compression::None {
            image
                .entry(image.payload, compression)?
                .append_to(&mut fatbin);
        } else {
            let mut whole = image.payload.to_vec();
            whole.resize(image.size, 0);
            let data = compression.compress(&whole)?;
            image.entry(&data, compression)?.append_to(&mut fatbin);
        }
    }
    let header = outer_header(fatbin.len() - HEADER_SIZE);
    fatbin[..HEADER_SIZE].copy_from_slice(&header);
    Ok(fatbin)
}

/// All that follows a fatbin's header.
fn entry_bytes(fatbin: &[u8]) -> Result<&[u8]> {
    let header = header(fatbin)?;
    Ok(&fatbin[range(fatbin, header.u16(6).into(), header.u64(8), "the fatbin")?])
}

pub(crate) fn pack(image: &[u8]) -> Result<Packed<'_>> {
    let image = Bare::parse(image)?;
    let mut packed = image.entry(image.payload, Compression::None)?;
    packed.header.splice(..0, outer_header(packed.size()));
    Ok(packed)
}

fn outer_header(entries_size: usize) -> Vec<u8> {
    let version_and_size = [1, HEADER_SIZE as u16].map(u16::to_le_bytes);
    let entries_size = (entries_size as u64).to_le_bytes();
    [MAGIC, version_and_size.as_flattened(), &entries_size].concat()
}

/// A cubin or PTX file, with what its entry must say of it.
struct Bare<'a> {
    kind: u16,
    sm: Sm,
    version: (u16, u16),
    /// What follows the fixed part of the entry's header.
    record: Option<&'a [u8]>,
    payload: &'a [u8],
    /// With the NUL that ends PTX.
    size: usize,
}

impl<'a> Bare<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self> {
        match identify(bytes) {
            Some(Format::Ptx) => {
                let header = ptx::header(bytes)?;
                let payload = ptx::without_bom(bytes);
                Ok(Self {
                    kind: KIND_PTX,
                    sm: header.sm,
                    version: header.version,
                    // NVIDIA's tools refuse PTX that lacks this record of compiler options.
                    record: Some(b""),
                    payload,
                    size: payload.len() + usize::from(!payload.ends_with(b"\0")),
                })
            }
            Some(Format::Cubin) => {
                let header = cubin::header(bytes)?;
                Ok(Self {
                    kind: KIND_CUBIN,
                    sm: header.sm,
                    version: (1, header.abi_version.into()),
                    record: header.compat.filter(|_| header.sm.number >= 100),
                    payload: bytes,
                    size: bytes.len(),
                })
            }
            _ => Err(Error::unrecognised(bytes, "a cubin or PTX")),
        }
    }

    /// The entry, given the image in the form in which it is stored.
    fn entry<'d>(&self, data: &'d [u8], compression: Compression) -> Result<Packed<'d>> {
        let mut header = vec![0; ENTRY_SIZE];
        let mut flags = FLAGS_64_BIT_LINUX;
        if let Some(record) = self.record {
            let fields = [ENTRY_SIZE as u32 + 8, record.len() as u32];
            header.extend(fields.map(u32::to_le_bytes).as_flattened());
            header.push(0);
            header.extend(record);
            header.resize(header.len().next_multiple_of(ALIGN), 0);
            if self.kind == KIND_CUBIN {
                flags |= FLAG_HAS_COMPAT;
            }
        }
        for (suffix, flag) in SUFFIX_FLAGS {
            if self.sm.suffix == Some(suffix) {
                flags |= flag;
            }
        }
        let header_size = header.len() as u32;
        let mut set = |at: usize, value: &[u8]| header[at..][..value.len()].copy_from_slice(value);

        let mut stored_size = self.size;
        flags |= match compression {
            Compression::None => 0,
            Compression::Lz4 => FLAG_LZ4,
            Compression::Zstd => FLAG_ZSTD,
            Compression::Zlib => return Err(Error::malformed(0, "a fatbin cannot use zlib")),
        };
        if compression != Compression::None {
            stored_size = data.len();
            let size = u32::try_from(stored_size).map_err(|_| {
                let message = format!("a fatbin cannot hold {stored_size} compressed bytes");
                Error::malformed(0, message)
            })?;
            set(field::COMPRESSED_SIZE, &size.to_le_bytes());
            set(field::EXPANDED_SIZE, &(self.size as u64).to_le_bytes());
        }
        let padded_size = stored_size.next_multiple_of(ALIGN);
        set(field::KIND, &self.kind.to_le_bytes());
        set(field::ENTRY_VERSION, &[1, 1]);
        set(field::HEADER_SIZE, &header_size.to_le_bytes());
        set(field::PAYLOAD_SIZE, &(padded_size as u64).to_le_bytes());
        if self.record.is_some() {
            set(field::RECORD_OFFSET, &(ENTRY_SIZE as u32).to_le_bytes());
        }
        set(field::MAJOR, &self.version.0.to_le_bytes());
        set(field::MINOR, &self.version.1.to_le_bytes());
        set(field::ARCH, &self.sm.number.to_le_bytes());
        set(field::FLAGS, &flags.to_le_bytes());
        Ok(Packed {
            header,
            payload: data,
            padding: padded_size - data.len(),
        })
    }
}
