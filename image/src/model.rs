//! What an image holds, whatever its format.

use std::fmt;
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::Compression;

/// Code for one architecture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Image {
    /// Its format.
    pub kind: Kind,
    /// `sm_90a` or `gfx90a:xnack+`; empty if nothing says.
    pub arch: String,
    /// Its size in bytes, decompressed.
    pub size: u64,
    /// How it is stored.
    pub compression: Compression,
    /// Whether it is an ELF object that has yet to be linked.
    pub relocatable: bool,
    /// The archive member that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// Where its outermost container lies in the file; for a bare image, where it lies itself.
    pub container: Range<usize>,
    /// Its kernels, in the image's order. Empty unless the kind [is readable](Kind::is_readable).
    pub kernels: Vec<Kernel>,
    /// The variables that it defines, likewise.
    pub variables: Vec<Variable>,
}

impl Image {
    pub(crate) fn new(kind: Kind, arch: String, size: usize) -> Self {
        Self {
            kind,
            arch,
            size: size as u64,
            compression: Compression::None,
            relocatable: false,
            member: None,
            container: 0..size,
            kernels: Vec::new(),
            variables: Vec::new(),
        }
    }
}

/// The format of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// NVIDIA machine code.
    Cubin,
    /// NVIDIA's virtual assembly.
    Ptx,
    /// AMDGPU machine code.
    CodeObject,
    /// NVIDIA's IR for link-time optimisation.
    LtoIr,
    /// LLVM bitcode.
    Bitcode,
    /// Machine code for a CPU, as OpenMP's host plugin runs.
    Object,
    /// Anything else that a container holds.
    Unknown,
}

impl Kind {
    /// Whether the kernels and variables of such an image are listed.
    pub fn is_readable(self) -> bool {
        matches!(self, Self::Cubin | Self::Ptx | Self::CodeObject)
    }

    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cubin => "cubin",
            Self::Ptx => "ptx",
            Self::CodeObject => "code-object",
            Self::LtoIr => "lto-ir",
            Self::Bitcode => "bitcode",
            Self::Object => "object",
            Self::Unknown => "unknown",
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Whose runtime loads a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    /// CUDA.
    Nvidia,
    /// HIP.
    Amd,
}

/// A function that the host can launch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Kernel {
    /// Its name in the image.
    pub name: String,
    /// The parameters that the host passes, without AMDGPU's hidden ones.
    pub params: Vec<Param>,
    /// The address of offset 0. A cubin aligns each parameter's address rather than its offset,
    /// which matters for alignments above 16.
    #[serde(skip)]
    pub param_base: u64,
}

impl Kernel {
    /// Where a parameter aligned to `align` goes, if the one before it ends at `end`.
    pub fn next_offset(&self, end: u64, align: u64) -> u64 {
        let address = end.saturating_add(self.param_base);
        let aligned = address.checked_next_multiple_of(align);
        aligned.unwrap_or(u64::MAX) - self.param_base
    }
}

/// A kernel's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Param {
    /// Its distance in bytes from the start of the parameters.
    pub offset: u64,
    /// Its size in bytes.
    pub size: u64,
    /// Its alignment, if the image states it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub align: Option<u64>,
    /// Its type, if the image states it.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<Scalar>,
}

/// A type that an image or a mangled name states. Widths are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// A pointer.
    Pointer,
    /// C++'s `bool`.
    Bool,
    /// One value of which only the width is known.
    Bits(u32),
    /// What PTX calls unsigned: compilers use it for any integer, and at 64 bits for a pointer.
    Integer(u32),
    /// A signed integer.
    Signed(u32),
    /// An unsigned integer.
    Unsigned(u32),
    /// An IEEE floating-point number.
    Float(u32),
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Pointer => 8,
            Self::Bool => 1,
            Self::Bits(bits)
            | Self::Integer(bits)
            | Self::Signed(bits)
            | Self::Unsigned(bits)
            | Self::Float(bits) => u64::from(bits / 8),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pointer => f.write_str("ptr"),
            Self::Bool => f.write_str("bool"),
            Self::Integer(bits) | Self::Unsigned(bits) => write!(f, "u{bits}"),
            Self::Bits(bits) => write!(f, "b{bits}"),
            Self::Signed(bits) => write!(f, "s{bits}"),
            Self::Float(bits) => write!(f, "f{bits}"),
        }
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A variable on the device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Variable {
    /// Its name in the image.
    pub name: String,
    /// Its size in bytes; 0 for a texture or a surface.
    pub size: u64,
    /// Where it lives.
    pub space: Space,
    /// An alignment that it has in the image.
    #[serde(skip)]
    pub align: u64,
    /// Its type, or that of its elements, if the image states it.
    #[serde(skip)]
    pub ty: Option<Scalar>,
    /// A managed variable's initial value. That of any other is not read.
    #[serde(skip)]
    pub initial: Initial,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    /// `__device__`
    Device,
    /// `__constant__`; in a code object, any read-only variable.
    Constant,
    /// `__managed__`
    Managed,
    /// A texture reference.
    Texture,
    /// A surface reference.
    Surface,
}

impl Space {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Device => "device",
            Self::Constant => "constant",
            Self::Managed => "managed",
            Self::Texture => "texture",
            Self::Surface => "surface",
        }
    }
}

/// The value that a variable starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initial {
    /// These bytes, the last of them not zero, and zeros from there on.
    Bytes(Vec<u8>),
    /// Not read, or not known before the image is loaded, as an address is not.
    Unknown,
}

impl Initial {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let len = bytes.iter().rposition(|&b| b != 0).map_or(0, |at| at + 1);
        Self::Bytes(bytes[..len].to_vec())
    }
}
