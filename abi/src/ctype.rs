//! The types that a kernel can take or a variable can have, with their layout on a 64-bit host.

use std::rc::Rc;

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    /// `_Float16`
    Half,
    /// `__bf16`
    BFloat,
    /// `float`
    Single,
    /// `double`
    Double,
}

impl FloatKind {
    /// The size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Half | Self::BFloat => 2,
            Self::Single => 4,
            Self::Double => 8,
        }
    }
}

/// A C type. Whoever builds one keeps its size far below `u64::MAX`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CType {
    /// `bool`
    Bool,
    /// An integer.
    Int {
        /// 8, 16, 32, 64 or 128.
        bits: u32,
        /// Whether it is signed in C.
        signed: bool,
    },
    /// A floating-point number.
    Float(FloatKind),
    /// Any data pointer.
    Pointer,
    /// The compiler's vector of two or more integers or floats, padded to a power of two.
    Vector(Rc<CType>, u64),
    /// An array. It is a parameter only inside a struct.
    Array(Rc<CType>, u64),
    /// A struct.
    Struct(Rc<Struct>),
    /// Bytes whose members, and so whose calling convention, are unknown.
    Opaque {
        /// The size in bytes.
        size: u64,
        /// The alignment in bytes.
        align: u64,
    },
}

impl CType {
    /// CUDA's and HIP's `dim3`.
    pub fn dim3() -> Self {
        let unsigned = Self::Int {
            bits: 32,
            signed: false,
        };
        Self::structure(vec![unsigned; 3], false, 1)
    }

    /// A struct of `members` in order, aligned to at least `min_align` as by `alignas`.
    /// With no members it has one byte, as in C++.
    pub fn structure(members: Vec<CType>, packed: bool, min_align: u64) -> Self {
        let (mut end, mut natural_align) = (0u64, 1);
        let mut fields = Vec::with_capacity(members.len());
        for ty in members {
            let align = if packed { 1 } else { ty.align() };
            let offset = end.next_multiple_of(align);
            end = offset + ty.size();
            natural_align = natural_align.max(align);
            fields.push(Field { ty, offset });
        }
        let align = natural_align.max(min_align);
        let size = end.max(1).next_multiple_of(align);
        Self::Struct(Rc::new(Struct {
            fields,
            packed,
            size,
            align,
            natural_align,
        }))
    }

    /// `sizeof`
    pub fn size(&self) -> u64 {
        match self {
            Self::Bool => 1,
            Self::Int { bits, .. } => u64::from(bits / 8),
            Self::Float(kind) => kind.size(),
            Self::Pointer => 8,
            Self::Vector(element, count) => element.size() * count.next_power_of_two(),
            Self::Array(element, count) => element.size() * count,
            Self::Struct(layout) => layout.size,
            Self::Opaque { size, .. } => *size,
        }
    }

    /// `alignof`
    pub fn align(&self) -> u64 {
        match self {
            Self::Array(element, _) => element.align(),
            Self::Struct(layout) => layout.align,
            Self::Opaque { align, .. } => *align,
            _ => self.size(),
        }
    }
}

/// A struct's members and layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// The members, in order.
    pub fields: Vec<Field>,
    /// Whether the members follow each other without padding.
    pub packed: bool,
    /// The size, with tail padding.
    pub size: u64,
    /// The alignment, with any `alignas`.
    pub align: u64,
    /// The alignment that the members alone would give.
    pub natural_align: u64,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its type.
    pub ty: CType,
    /// Its distance in bytes from the start of the struct.
    pub offset: u64,
}
