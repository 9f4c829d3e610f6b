//! The 64-bit ELFv2 convention of little-endian POWER.

use super::{Homogeneous, coerced, integer, natural};
use crate::{CType, IrType, Passing};

pub(super) fn classify(ty: &CType) -> Passing {
    match (ty, ty.size()) {
        (CType::Vector(..), size @ ..=8) => coerced(integer(size)),
        (CType::Vector(..), 17..) => Passing::Indirect,
        _ => natural(ty, 64).unwrap_or_else(|| aggregate(ty)),
    }
}

fn aggregate(ty: &CType) -> Passing {
    let in_register = |leaf: &CType| match leaf {
        CType::Vector(..) => leaf.size() == 16,
        _ => matches!(leaf, CType::Float(_)),
    };
    if let Some(found) = Homogeneous::of(ty, 8, in_register) {
        // Clang also marks a lone member `inreg`, which this target's back end ignores.
        return coerced(if found.count == 1 {
            found.member
        } else {
            found.array()
        });
    }
    let align = ty.align().clamp(8, 16);
    match ty.size() {
        size @ ..=8 => coerced(integer(size)),
        // Eight general registers could hold it.
        size @ ..=64 => coerced(IrType::Array(
            Box::new(integer(align)),
            size.div_ceil(align),
        )),
        size => Passing::ByValue { size, align },
    }
}
