//! What can be told from headers alone: the format, the length, and whether it is all there.

use object::elf::{EM_AMDGPU, EM_CUDA};

use crate::bytes::{Prefix, slice};
use crate::{Error, Result, Vendor, bundle, elf, fatbin, offload_binary, ptx};

/// The format of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// NVIDIA's container.
    Fatbin,
    /// Clang's container, which HIP uses.
    Bundle,
    /// A bundle, compressed as a whole.
    CompressedBundle,
    /// The container of LLVM's new offload driver.
    OffloadBinary,
    /// NVIDIA machine code.
    Cubin,
    /// NVIDIA's virtual assembly.
    Ptx,
    /// AMDGPU machine code.
    CodeObject,
    /// LLVM bitcode.
    Bitcode,
    /// An object, executable or shared library for a CPU.
    HostObject,
    /// A static library.
    Archive,
}

impl Format {
    /// Whose runtime loads it, if only one's does.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Self::Fatbin | Self::Cubin | Self::Ptx => Some(Vendor::Nvidia),
            Self::Bundle | Self::CompressedBundle | Self::CodeObject => Some(Vendor::Amd),
            _ => None,
        }
    }

    /// Its name with an article, for a message.
    pub fn description(self) -> &'static str {
        match self {
            Self::Fatbin => "an NVIDIA fatbin",
            Self::Bundle => "a clang offload bundle",
            Self::CompressedBundle => "a compressed clang offload bundle",
            Self::OffloadBinary => "an OffloadBinary",
            Self::Cubin => "an NVIDIA cubin",
            Self::Ptx => "NVIDIA PTX",
            Self::CodeObject => "an AMDGPU code object",
            Self::Bitcode => "LLVM bitcode",
            Self::HostObject => "a host object",
            Self::Archive => "an archive",
        }
    }
}

/// The format that `bytes` start like.
pub fn identify(bytes: &[u8]) -> Option<Format> {
    if let Some(container) = identify_container(bytes) {
        return Some(container);
    }
    Some(match elf::machine(bytes) {
        Some(EM_CUDA) => Format::Cubin,
        Some(EM_AMDGPU) => Format::CodeObject,
        _ if bytes.starts_with(b"BC\xc0\xde") => Format::Bitcode,
        _ if ptx::is_ptx(bytes) => Format::Ptx,
        _ => match object::FileKind::parse(bytes).ok()? {
            object::FileKind::Archive => Format::Archive,
            _ => Format::HostObject,
        },
    })
}

pub(crate) fn identify_container(bytes: &[u8]) -> Option<Format> {
    let magics = [
        (fatbin::MAGIC, Format::Fatbin),
        (bundle::MAGIC, Format::Bundle),
        (bundle::COMPRESSED_MAGIC, Format::CompressedBundle),
        (offload_binary::MAGIC, Format::OffloadBinary),
    ];
    let found = magics.iter().find(|(magic, _)| bytes.starts_with(magic));
    found.map(|&(_, format)| format)
}

/// Fails if `bytes` start like a container, a cubin or a code object, and are shorter than its
/// headers say, or those are malformed. Anything else passes. Only headers are touched.
pub fn check_complete(bytes: &[u8]) -> Result<()> {
    match identify(bytes) {
        Some(Format::Cubin | Format::CodeObject) => elf::check_tables(bytes),
        _ if identify_container(bytes).is_some() => first_container(bytes).map(drop),
        _ => Ok(()),
    }
}

/// The container that `bytes` start with.
pub(crate) fn first_container(bytes: &[u8]) -> Result<&[u8]> {
    let (len, what) = match identify_container(bytes) {
        Some(Format::CompressedBundle) => return bundle::first_compressed(bytes),
        Some(Format::Fatbin) => (fatbin::len(|_| bytes)?, "the fatbin"),
        Some(Format::Bundle) => (bundle::len(|_| bytes)?, "the bundle"),
        _ => (offload_binary::len(|_| bytes)?, "the OffloadBinary"),
    };
    slice(bytes, 0, len, what)
}

/// The length of a container of which only the start is known, as a runtime is given it.
///
/// `prefix(n)` gives its first `n` bytes. It is asked for 4, and then for no more than the bytes
/// seen so far promise; of a bundle's magic, for one more byte at a time. Bytes that start no
/// container give `None`.
pub fn container_len<'a>(mut prefix: impl FnMut(usize) -> &'a [u8]) -> Result<Option<usize>> {
    fn has<'a>(prefix: &mut impl Prefix<'a>, magic: &[u8]) -> bool {
        (4..=magic.len()).all(|n| prefix(n).starts_with(&magic[..n]))
    }
    let len = if has(&mut prefix, fatbin::MAGIC) {
        fatbin::len(prefix)?
    } else if has(&mut prefix, bundle::MAGIC) {
        bundle::len(prefix)?
    } else if has(&mut prefix, bundle::COMPRESSED_MAGIC) {
        bundle::compressed_len(prefix)?
    } else if has(&mut prefix, offload_binary::MAGIC) {
        offload_binary::len(prefix)?
    } else {
        return Ok(None);
    };
    match isize::try_from(len) {
        Ok(len) => Ok(Some(len as usize)),
        Err(_) => Err(Error::malformed(0, format!("impossible length {len}"))),
    }
}
