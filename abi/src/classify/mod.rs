//! One classifier for each calling convention, and what they share.
//!
//! Each gives the IR parameters that clang gives to C++ code for the baseline CPU. None looks
//! inside an aggregate that is too large for registers.

mod aarch64;
mod ppc64le;
mod win64;
mod x86_64;

use crate::{Abi, CType, Extension, IrType, Part, Passing};

impl Abi {
    /// How a function with a `void` or `int` result takes each of `params`, none of them opaque
    /// or [refused](Self::refusal).
    pub fn classify(self, params: &[CType]) -> Vec<Passing> {
        let mut free = x86_64::Registers::ALL;
        let classify = |ty| match self {
            Self::X86_64SysV => x86_64::classify(ty, &mut free),
            Self::Win64 => win64::classify(ty),
            Self::AArch64 => aarch64::classify(ty, aarch64::Variant::Standard),
            Self::AppleArm64 => aarch64::classify(ty, aarch64::Variant::Apple),
            Self::Ppc64Le => ppc64le::classify(ty),
        };
        params.iter().map(classify).collect()
    }
}

fn part(ty: IrType, offset: u64) -> Part {
    Part {
        ty,
        offset,
        extension: None,
        stack_align: None,
    }
}

/// The whole value as one parameter of type `ty`.
fn coerced(ty: IrType) -> Passing {
    Passing::Direct(vec![part(ty, 0)])
}

/// An integer that fills `bytes`, of which there are at most 16.
fn integer(bytes: u64) -> IrType {
    IrType::Int(bytes as u32 * 8)
}

/// The IR type of a scalar or a vector. An aggregate has none.
fn natural_type(ty: &CType) -> Option<IrType> {
    Some(match ty {
        CType::Bool => IrType::Int(1),
        CType::Int { bits, .. } => IrType::Int(*bits),
        CType::Float(kind) => IrType::Float(*kind),
        CType::Pointer => IrType::Pointer,
        CType::Vector(element, count) => IrType::Vector(Box::new(natural_type(element)?), *count),
        CType::Array(..) | CType::Struct(_) | CType::Opaque { .. } => return None,
    })
}

/// A scalar or a vector as itself, on a host whose callers widen integers to `register_bits`.
fn natural(ty: &CType, register_bits: u32) -> Option<Passing> {
    let (bits, extension) = match *ty {
        CType::Bool => (1, Extension::Zero),
        CType::Int { bits, signed: true } => (bits, Extension::Sign),
        CType::Int { bits, .. } => (bits, Extension::Zero),
        _ => return natural_type(ty).map(coerced),
    };
    Some(Passing::Direct(vec![Part {
        extension: (bits < register_bits).then_some(extension),
        ..part(IrType::Int(bits), 0)
    }]))
}

/// Whether `test` holds for every scalar and vector in `ty`, and no struct in it is empty.
/// An array's element is visited once.
fn all_leaves<'t>(ty: &'t CType, test: &mut impl FnMut(&'t CType) -> bool) -> bool {
    match ty {
        CType::Array(element, _) => all_leaves(element, test),
        CType::Struct(layout) => {
            !layout.fields.is_empty() && layout.fields.iter().all(|f| all_leaves(&f.ty, test))
        }
        _ => test(ty),
    }
}

/// An aggregate of floats of one size, or of vectors of one size, with no padding among them.
struct Homogeneous {
    /// The type of the first.
    member: IrType,
    count: u64,
}

impl Homogeneous {
    /// `ty`, if it has at most `max_count` members and `in_register` accepts each.
    fn of(ty: &CType, max_count: u64, in_register: fn(&CType) -> bool) -> Option<Self> {
        if ty.size() > max_count * 16 {
            return None;
        }
        let shape = |leaf: &CType| (leaf.size(), matches!(leaf, CType::Vector(..)));
        let mut first = None;
        let uniform = all_leaves(ty, &mut |leaf| {
            in_register(leaf) && shape(first.get_or_insert(leaf)) == shape(leaf)
        });
        let first = first.filter(|_| uniform && data_size(ty) == ty.size())?;
        let (member, count) = (natural_type(first)?, ty.size() / first.size());
        (count <= max_count).then_some(Self { member, count })
    }

    fn array(self) -> IrType {
        let member = match self.member {
            IrType::Vector(element, count) => IrType::Vector(element, count.next_power_of_two()),
            scalar => scalar,
        };
        IrType::Array(Box::new(member), self.count)
    }
}

/// The size of `ty` without the padding of its structs.
fn data_size(ty: &CType) -> u64 {
    match ty {
        CType::Array(element, count) => data_size(element) * count,
        CType::Struct(layout) => layout.fields.iter().map(|f| data_size(&f.ty)).sum(),
        _ => ty.size(),
    }
}
