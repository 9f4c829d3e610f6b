//! Microsoft's x64 convention: whatever does not fill one register exactly goes by reference.

use super::{coerced, integer, natural};
use crate::{CType, Passing};

pub(super) fn classify(ty: &CType) -> Passing {
    if let CType::Int { bits: 128, .. } = ty {
        return Passing::Indirect;
    }
    // Only `bool` is widened. LLVM's back end passes vectors by reference on its own.
    natural(ty, 8).unwrap_or_else(|| match ty.size() {
        size @ (1 | 2 | 4 | 8) => coerced(integer(size)),
        _ => Passing::Indirect,
    })
}
