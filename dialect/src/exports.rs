//! The C interface that an object exports for its header, on which the lowering and the writers of
//! headers must agree.

use crate::{Image, Kernel, Variable};
use rcir_abi::{CType, FloatKind};
use std::rc::Rc;

/// Makes up C names. The lowering refuses a module in which two come out the same.
#[derive(Clone, Copy)]
pub struct Exports<'a> {
    /// What goes before each name: nothing, or the start of an identifier.
    pub prefix: &'a str,
}

impl Exports<'_> {
    /// A kernel's attribute that lists those `!llvm.ptr` parameters of which the image says only
    /// that they have 64 bits, so that the header can say so.
    pub const UNTYPED_PARAMETERS: &'static str = "rcir.untyped";

    /// The prefix, then `symbol` with `_` for each character that C does not allow, then `suffix`.
    pub fn name(self, symbol: &str, suffix: &str) -> String {
        let mut name = String::with_capacity(self.prefix.len() + symbol.len() + suffix.len() + 1);
        name.push_str(self.prefix);
        if name.is_empty() && symbol.starts_with(|first: char| first.is_ascii_digit()) {
            name.push('_');
        }
        name.extend(
            symbol
                .chars()
                .map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }),
        );
        name + suffix
    }

    /// `int NAME(const rcir_launch_config *, …)`, with each parameter as [`Self::parameter`] has it.
    pub fn launcher(self, kernel: &Kernel) -> String {
        self.name(kernel.name, "_launch")
    }

    /// `const void *NAME(void)`
    pub fn handle(self, kernel: &Kernel) -> String {
        self.name(kernel.name, "_handle")
    }

    /// `const void *NAME(void)`, without `const` for a managed variable.
    pub fn address(self, variable: &Variable) -> String {
        self.name(variable.name, "_address")
    }

    /// `void NAME(void)`, under `registration=manual`.
    pub fn register(self, image: &Image) -> String {
        self.name(image.name, "_register")
    }

    /// `void NAME(void)`, under `registration=manual`.
    pub fn unregister(self, image: &Image) -> String {
        self.name(image.name, "_unregister")
    }

    /// The type as which a launcher takes a parameter of type `ty`: a pointer for an opaque one,
    /// and otherwise [`Self::portable`].
    pub fn parameter(ty: &CType) -> CType {
        if matches!(ty, CType::Opaque { .. }) {
            CType::Pointer
        } else {
            Self::portable(ty)
        }
    }

    /// A type with the layout of `ty` that C99 and stable Rust can both pass: 16-bit floats become
    /// their bits, a vector an aligned struct around an array, and an empty struct gains a byte.
    pub fn portable(ty: &CType) -> CType {
        match ty {
            CType::Float(FloatKind::Half | FloatKind::BFloat) => CType::Int {
                bits: 16,
                signed: false,
            },
            CType::Vector(element, count) => {
                let elements = CType::Array(Rc::new(Self::portable(element)), *count);
                CType::structure(vec![elements], false, ty.align())
            }
            CType::Array(element, count) => CType::Array(Rc::new(Self::portable(element)), *count),
            CType::Struct(it) if it.fields.is_empty() => {
                let byte = CType::Int {
                    bits: 8,
                    signed: false,
                };
                CType::structure(vec![byte], it.packed, it.align)
            }
            CType::Struct(it) => {
                let members = it
                    .fields
                    .iter()
                    .map(|field| Self::portable(&field.ty))
                    .collect();
                CType::structure(members, it.packed, it.align)
            }
            _ => ty.clone(),
        }
    }
}
