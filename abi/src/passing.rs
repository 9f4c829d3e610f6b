//! How a C parameter becomes parameters in LLVM IR.

use crate::{CType, FloatKind};

/// A host's C calling convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Abi {
    /// x86-64 outside Windows.
    X86_64SysV,
    /// x86-64 on Windows.
    Win64,
    /// AArch64's standard convention.
    AArch64,
    /// Apple's variant of it.
    AppleArm64,
    /// Little-endian POWER, ELFv2.
    Ppc64Le,
}

impl Abi {
    /// The alignment that other code may assume of a global variable of type `ty`.
    pub fn variable_align(self, ty: &CType) -> u64 {
        match (self, ty) {
            (Self::X86_64SysV | Self::Win64, CType::Array(..)) if ty.size() >= 16 => {
                ty.align().max(16)
            }
            _ => ty.align(),
        }
    }
}

/// How one C parameter is passed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// As these IR parameters, none for an empty struct on some hosts.
    Direct(Vec<Part>),
    /// As a `ptr byval` parameter: a copy in the argument area.
    ByValue {
        /// The size of the copy.
        size: u64,
        /// The alignment of the copy.
        align: u64,
    },
    /// As a plain pointer to a copy that the caller makes.
    Indirect,
}

/// One IR parameter. Storing it at `offset` rebuilds that part of the C value, and may write
/// past the value's end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// Its type.
    pub ty: IrType,
    /// Its distance in bytes from the start of the C value.
    pub offset: u64,
    /// `signext` or `zeroext`.
    pub extension: Option<Extension>,
    /// `alignstack`.
    pub stack_align: Option<u64>,
}

/// How the caller widens a small integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    /// `signext`
    Sign,
    /// `zeroext`
    Zero,
}

/// The type of an IR parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IrType {
    /// An integer of this many bits. `i1` stands for a byte in memory.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// `ptr`
    Pointer,
    /// `<N x T>`
    Vector(Box<IrType>, u64),
    /// `[N x T]`
    Array(Box<IrType>, u64),
}

impl IrType {
    /// The bytes that a value of this type takes in memory, with padding.
    pub fn size(&self) -> u64 {
        match self {
            Self::Int(bits) => u64::from(bits.div_ceil(8)).next_power_of_two(),
            Self::Float(kind) => kind.size(),
            Self::Pointer => 8,
            Self::Vector(element, count) => element.size() * count.next_power_of_two(),
            Self::Array(element, count) => element.size() * count,
        }
    }
}
