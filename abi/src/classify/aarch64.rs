//! AAPCS64, and Apple's variant of it.

use super::{Homogeneous, all_leaves, coerced, integer, natural, part};
use crate::{CType, IrType, Part, Passing};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    Standard,
    /// Callers widen small integers, empty structs vanish, and `alignas` counts.
    Apple,
}

pub(super) fn classify(ty: &CType, variant: Variant) -> Passing {
    if let CType::Vector(_, count) = ty
        && !(count.is_power_of_two() && fills_vector_register(ty))
    {
        return match ty.size() {
            ..=4 => coerced(IrType::Int(32)),
            size @ (8 | 16) => coerced(IrType::Vector(Box::new(IrType::Int(32)), size / 4)),
            _ => Passing::Indirect,
        };
    }
    let register_bits = if variant == Variant::Apple { 32 } else { 0 };
    natural(ty, register_bits).unwrap_or_else(|| aggregate(ty, variant))
}

fn fills_vector_register(ty: &CType) -> bool {
    matches!(ty, CType::Vector(..)) && matches!(ty.size(), 8 | 16)
}

fn aggregate(ty: &CType, variant: Variant) -> Passing {
    let align = match (ty, variant) {
        (CType::Struct(layout), Variant::Standard) => layout.natural_align,
        (CType::Struct(layout), Variant::Apple) if layout.fields.is_empty() => {
            return Passing::Direct(Vec::new());
        }
        _ => ty.align(),
    };
    let slot = align.clamp(8, 16);

    let in_register = |leaf: &CType| matches!(leaf, CType::Float(_)) || fills_vector_register(leaf);
    if let Some(found) = Homogeneous::of(ty, 4, in_register) {
        return Passing::Direct(vec![Part {
            stack_align: (variant == Variant::Standard).then_some(slot),
            ..part(found.array(), 0)
        }]);
    }
    if ty.size() > 16 {
        return Passing::Indirect;
    }
    let word = if slot == 8 && all_leaves(ty, &mut |leaf| *leaf == CType::Pointer) {
        IrType::Pointer
    } else {
        integer(slot)
    };
    coerced(if ty.size() <= slot {
        word
    } else {
        IrType::Array(Box::new(word), 2)
    })
}
