//! A program in the rcir dialect.

use rcir_abi::{CType, FloatKind};

use crate::program::commas;
use crate::{Program, Runtime};

impl Program {
    /// A module whose kernels and variables are in `@gpu`, the image in the file `image`.
    pub fn dialect(&self, runtime: Runtime, image: &str) -> String {
        let mut text = String::new();
        for layout in &self.structs {
            let mut ty = mlir_type(&CType::Struct(layout.clone()), |ty| self.dialect_type(ty));
            if layout.align > layout.natural_align {
                ty = format!("!rcir.aligned<{ty}, {}>", layout.align);
            }
            text += &format!("!{} = {ty}\n", self.struct_name(layout));
        }
        text += &format!("rcir.fatbin @gpu {} file {image:?}\n", runtime.name());
        for kernel in &self.kernels {
            let params = commas(kernel.params.iter().map(|ty| self.dialect_type(ty)));
            text += &format!("rcir.kernel @{} in @gpu : ({params}) -> ()\n", kernel.name);
        }
        for variable in &self.variables {
            let (space, ty) = (variable.space.name(), self.dialect_type(&variable.ty));
            text += &format!("rcir.global {space} @{} in @gpu : {ty}\n", variable.name);
        }
        text
    }

    /// A type, with its structs as aliases.
    fn dialect_type(&self, ty: &CType) -> String {
        match ty {
            CType::Struct(layout) => format!("!{}", self.struct_name(layout)),
            _ => mlir_type(ty, |inner| self.dialect_type(inner)),
        }
    }
}

/// The outermost level of a type, less any `alignas`. `inner` spells its members or elements.
pub fn mlir_type(ty: &CType, inner: impl Fn(&CType) -> String) -> String {
    match ty {
        CType::Bool => "i1".into(),
        CType::Int { bits, signed: true } => format!("i{bits}"),
        CType::Int { bits, .. } => format!("ui{bits}"),
        CType::Float(FloatKind::BFloat) => "bf16".into(),
        CType::Float(kind) => format!("f{}", kind.size() * 8),
        CType::Pointer => "!llvm.ptr".into(),
        CType::Vector(element, count) => format!("vector<{count}x{}>", inner(element)),
        CType::Array(element, count) => format!("!llvm.array<{count} x {}>", inner(element)),
        CType::Struct(layout) => {
            let packed = if layout.packed { "packed " } else { "" };
            let members = commas(layout.fields.iter().map(|field| inner(&field.ty)));
            format!("!llvm.struct<{packed}({members})>")
        }
        CType::Opaque { size, align } => format!("!rcir.opaque<{size}, {align}>"),
    }
}
