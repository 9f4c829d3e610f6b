//! The dialect's enumerations, in the order of `ods/Rcir.td`.

use rcir_support::ir::{Attribute, AttributeExt, Cx, Op};
use std::fmt;

/// An enumeration that the syntax writes as a keyword.
pub trait Keyword: Copy + PartialEq + 'static {
    /// The attribute that holds it.
    const ATTRIBUTE: &'static str;
    /// Every case, in the order of its number.
    const CASES: &'static [Self];

    /// Its value on `op`.
    fn of(op: Op) -> Option<Self> {
        Self::CASES
            .get(usize::try_from(op.attribute(Self::ATTRIBUTE)?.integer()?).ok()?)
            .copied()
    }

    /// The named attribute for a new operation.
    fn attribute(self, cx: Cx<'_>) -> (&'static str, Attribute<'_>) {
        let number = Self::CASES
            .iter()
            .position(|case| *case == self)
            .expect("all cases are listed");
        (Self::ATTRIBUTE, cx.integer(32, number as i64))
    }
}

macro_rules! keyword {
    ($(#[$doc:meta])* $name:ident in $attribute:literal { $($case:ident = $text:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $case),*
        }

        impl Keyword for $name {
            const ATTRIBUTE: &'static str = $attribute;
            const CASES: &'static [Self] = &[$(Self::$case),*];
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self { $(Self::$case => $text),* })
            }
        }
    };
}

keyword! {
    /// The runtime that an image is registered with.
    Runtime in "runtime" { Cuda = "cuda", Hip = "hip", OpenMp = "openmp" }
}

keyword! {
    /// Who defines and who sees a kernel or variable. Without one it is an ordinary definition.
    Linkage in "linkage" {
        Internal = "internal", LinkOnceOdr = "linkonce_odr", WeakOdr = "weak_odr", Extern = "extern"
    }
}

keyword! {
    /// Whether other shared libraries see a symbol.
    Visibility in "exposure" { Default = "default", Hidden = "hidden", Protected = "protected" }
}

keyword! {
    /// Where a variable lives.
    VariableKind in "kind" {
        Device = "device", Constant = "constant", Managed = "managed", Surface = "surface", Texture = "texture"
    }
}
