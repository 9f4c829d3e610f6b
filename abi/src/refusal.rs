//! Types that a host's C compiler lacks, or lays out differently from the device.

use std::collections::HashSet;
use std::rc::Rc;

use crate::{Abi, CType, FloatKind, Struct};

/// Larger structs are searched only once, since sharing can double a type at every level.
const SMALL_STRUCT: u64 = 256;

impl Abi {
    /// Why this host cannot pass `ty`, or lays it out differently from [`CType`].
    pub fn refusal(self, ty: &CType) -> Option<&'static str> {
        let mut search = Search {
            abi: self,
            seen: HashSet::new(),
        };
        search.refusal(ty, Place::Alone)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Alone,
    InStruct,
    /// At any depth.
    InPackedStruct,
}

struct Search {
    abi: Abi,
    seen: HashSet<(*const Struct, Place)>,
}

impl Search {
    fn refusal(&mut self, ty: &CType, place: Place) -> Option<&'static str> {
        match (self.abi, ty) {
            (Abi::Ppc64Le, CType::Float(FloatKind::Half | FloatKind::BFloat)) => {
                Some("ppc64le has no 16-bit floating-point types")
            }
            (Abi::AArch64 | Abi::AppleArm64, CType::Vector(..))
                if place != Place::Alone && ty.size() > 16 =>
            {
                Some("AArch64 aligns a vector in a struct to 16 bytes at most")
            }
            (Abi::Win64, CType::Struct(layout))
                if place == Place::InPackedStruct && layout.align > layout.natural_align =>
            {
                Some("on Windows a packed struct keeps the alignas of its members")
            }
            (_, CType::Array(_, 0)) if place != Place::Alone => {
                Some("compilers disagree on structs that hold an array of length zero")
            }
            (_, CType::Vector(element, _) | CType::Array(element, _)) => {
                self.refusal(element, place)
            }
            (_, CType::Struct(layout)) => {
                if layout.size > SMALL_STRUCT && !self.seen.insert((Rc::as_ptr(layout), place)) {
                    return None;
                }
                let place = if layout.packed || place == Place::InPackedStruct {
                    Place::InPackedStruct
                } else {
                    Place::InStruct
                };
                layout
                    .fields
                    .iter()
                    .find_map(|f| self.refusal(&f.ty, place))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(member: CType) -> CType {
        CType::structure(vec![CType::Bool, member], false, 1)
    }

    #[test]
    fn each_refusal_is_for_its_own_host() {
        let wide = CType::Vector(Rc::new(CType::Float(FloatKind::Double)), 4);
        let aligned = CType::structure(vec![CType::Bool], false, 16);
        let cases = [
            (Abi::Ppc64Le, holding(CType::Float(FloatKind::BFloat))),
            (
                Abi::AArch64,
                holding(CType::Array(Rc::new(wide.clone()), 2)),
            ),
            (
                Abi::Win64,
                CType::structure(vec![holding(aligned)], true, 1),
            ),
        ];
        for (abi, ty) in cases {
            assert!(abi.refusal(&ty).is_some(), "{abi:?}");
            assert_eq!(Abi::X86_64SysV.refusal(&ty), None);
        }
        assert_eq!(Abi::AArch64.refusal(&wide), None);
    }

    #[test]
    fn huge_types_are_not_walked() {
        let long = holding(CType::Array(Rc::new(CType::Pointer), 1 << 50));
        let doubled = (0..50).fold(CType::Bool, |ty, _| CType::structure(vec![ty; 2], false, 1));
        for abi in [Abi::X86_64SysV, Abi::AArch64, Abi::Ppc64Le] {
            for ty in [&long, &doubled] {
                assert_eq!(abi.refusal(ty), None);
                let passing = abi.classify(std::slice::from_ref(ty));
                assert!(!matches!(passing[..], [crate::Passing::Direct(_)]));
            }
        }
    }
}
