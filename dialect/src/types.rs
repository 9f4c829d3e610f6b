//! From MLIR's types to C's.

use crate::ffi::{self, Parts};
use rcir_abi::{CType, FloatKind};
use rcir_support::ir::{Cx, Type, TypeExt, TypeLike};
use std::rc::Rc;

const MAX_DEPTH: u32 = 64;
/// Members in all, counted at each use: aliases can name a type with exponentially many.
const MAX_MEMBERS: u32 = 1 << 16;
const MAX_SIZE: u64 = 1 << 40;
const MAX_ALIGN: u64 = 4096;
const MAX_VECTOR_SIZE: u64 = 64;

/// One level of a type.
pub enum Shape<'c> {
    /// An `!llvm.struct`: its members, and whether it is packed.
    Struct(Vec<Type<'c>>, bool),
    /// An `!llvm.array`.
    Array(Type<'c>, u64),
    /// A `vector`.
    Vector(Type<'c>, u64),
    /// An `!rcir.aligned`.
    Aligned(Type<'c>, u64),
    /// An `!rcir.opaque`: its size and alignment.
    Opaque(u64, u64),
    /// Anything else.
    Leaf,
}

impl<'c> Shape<'c> {
    /// Takes `ty` apart.
    pub fn of(ty: Type<'c>) -> Self {
        if let Some((members, packed)) = ty.struct_parts() {
            return Self::Struct(members, packed);
        }
        match ffi::parts(ty) {
            Some(Parts::Array(element, count)) => Self::Array(element, count),
            Some(Parts::Aligned(inner, align)) => Self::Aligned(inner, align),
            Some(Parts::Opaque { size, align }) => Self::Opaque(size, align),
            None => ty
                .vector_parts()
                .map_or(Self::Leaf, |(element, count)| Self::Vector(element, count)),
        }
    }
}

/// The C type that `ty` stands for, or why there is none.
pub fn c_type(ty: Type) -> Result<CType, String> {
    convert(ty, 0, &mut 0)
}

fn convert(ty: Type, depth: u32, members: &mut u32) -> Result<CType, String> {
    if let Some(scalar) = scalar(ty) {
        return Ok(scalar);
    }
    if depth == MAX_DEPTH {
        return Err(format!("it is nested more than {MAX_DEPTH} deep"));
    }
    let mut inner = |ty| {
        *members += 1;
        if *members > MAX_MEMBERS {
            return Err(format!("it has more than {MAX_MEMBERS} members"));
        }
        convert(ty, depth + 1, members)
    };
    let too_large = || format!("it has more than {MAX_SIZE} bytes");
    let converted = match Shape::of(ty) {
        Shape::Struct(types, packed) => {
            let types = types
                .into_iter()
                .map(&mut inner)
                .collect::<Result<_, _>>()?;
            CType::structure(types, packed, 1)
        }
        Shape::Array(element, count) => {
            let element = inner(element)?;
            element
                .size()
                .max(1)
                .checked_mul(count)
                .filter(|&size| size <= MAX_SIZE)
                .ok_or_else(too_large)?;
            CType::Array(Rc::new(element), count)
        }
        Shape::Vector(element, count) => match inner(element)? {
            element @ (CType::Int { bits: ..=64, .. } | CType::Float(_))
                if (2..=MAX_VECTOR_SIZE / element.size()).contains(&count) =>
            {
                CType::Vector(Rc::new(element), count)
            }
            _ => {
                return Err(format!(
                    "a vector needs 2 or more numbers in at most {MAX_VECTOR_SIZE} bytes"
                ));
            }
        },
        Shape::Aligned(content, align) => {
            let converted = inner(content)?;
            if checked_align(align)? < converted.align() {
                return Err(format!(
                    "the alignment {align} is below the type's own, {}",
                    converted.align()
                ));
            }
            match converted {
                CType::Struct(it) => CType::structure(
                    it.fields.iter().map(|field| field.ty.clone()).collect(),
                    it.packed,
                    align,
                ),
                member => CType::structure(vec![member], false, align),
            }
        }
        Shape::Opaque(size, align) if size == 0 || size % checked_align(align)? != 0 => {
            return Err(format!(
                "the size {size} is not a positive multiple of the alignment {align}"
            ));
        }
        Shape::Opaque(size, align) => CType::Opaque { size, align },
        Shape::Leaf => return Err(format!("C has no type for '{ty}'")),
    };
    if converted.size() > MAX_SIZE {
        Err(too_large())
    } else {
        Ok(converted)
    }
}

fn checked_align(align: u64) -> Result<u64, String> {
    if align.is_power_of_two() && align <= MAX_ALIGN {
        return Ok(align);
    }
    Err(format!(
        "the alignment {align} is not a power of two up to {MAX_ALIGN}"
    ))
}

fn scalar(ty: Type) -> Option<CType> {
    Some(match ty.integer_parts() {
        Some((1, _)) => CType::Bool,
        Some((bits @ (8 | 16 | 32 | 64 | 128), unsigned)) => CType::Int {
            bits,
            signed: !unsigned,
        },
        _ if ty.pointer_space().is_some() => CType::Pointer,
        _ if ty.is_f32() => CType::Float(FloatKind::Single),
        _ if ty.is_f64() => CType::Float(FloatKind::Double),
        _ if ty.is_f16() => CType::Float(FloatKind::Half),
        _ if ty.is_bf16() => CType::Float(FloatKind::BFloat),
        _ => return None,
    })
}

/// The `llvm` dialect's type for a value of `ty`, which has a C type: integers lose their sign,
/// `!rcir.aligned` its alignment, and `!rcir.opaque` becomes an array of bytes.
pub fn plain_type<'c>(cx: Cx<'c>, ty: Type<'c>) -> Type<'c> {
    match Shape::of(ty) {
        Shape::Struct(members, packed) => {
            let plain: Vec<_> = members
                .iter()
                .map(|&member| plain_type(cx, member))
                .collect();
            // A named struct keeps its name where it can.
            if plain == members {
                ty
            } else {
                cx.struct_type(&plain, packed)
            }
        }
        Shape::Array(element, count) => cx.array_type(plain_type(cx, element), count),
        Shape::Vector(element, count) => cx.vector_type(plain_type(cx, element), count),
        Shape::Aligned(inner, _) => plain_type(cx, inner),
        Shape::Opaque(size, _) => cx.array_type(cx.int_type(8), size),
        Shape::Leaf => ty.integer_parts().map_or(ty, |(bits, _)| cx.int_type(bits)),
    }
}
