//! Declarations for Rust 1.82 and later, in any edition.

use super::{Language, Param, Ty, integer_name};
use rcir_abi::{CType, FloatKind, Struct};
use std::fmt::{self, Write};

const INTEGERS: [[&str; 5]; 2] = [
    ["i8", "i16", "i32", "i64", "i128"],
    ["u8", "u16", "u32", "u64", "u128"],
];
/// On each item, because `include!` takes no inner attributes.
const ALLOW_FOR_TYPE: &str = "#[allow(dead_code, missing_docs, non_camel_case_types)]\n";

#[derive(Default)]
pub(super) struct Rust {
    types: String,
    functions: String,
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Array(element, count) => return write!(out, "[{element}; {count}]"),
            Self::Named(name) => name,
            Self::PointerTo(element) => return write!(out, "*mut {element}"),
            Self::ConstPointer => "*const ::core::ffi::c_void",
            Self::Scalar(CType::Bool) => "bool",
            &Self::Scalar(CType::Int { bits, signed }) => integer_name(&INTEGERS, bits, signed),
            Self::Scalar(CType::Float(FloatKind::Single)) => "f32",
            Self::Scalar(CType::Float(_)) => "f64",
            Self::Scalar(_) => "*mut ::core::ffi::c_void",
        })
    }
}

impl Rust {
    fn open_struct(&mut self, name: &str, repr: &str) -> fmt::Result {
        writeln!(
            self.types,
            "\n#[repr(C{repr})]\n#[derive(Clone, Copy, Debug)]\n{ALLOW_FOR_TYPE}pub struct {name} {{"
        )
    }
}

impl Language for Rust {
    fn paragraph(&mut self) {
        if !self.functions.is_empty() {
            self.functions.push('\n');
        }
    }

    fn comment(&mut self, text: fmt::Arguments) -> fmt::Result {
        writeln!(self.functions, "    /// {text}")
    }

    fn structure(&mut self, name: &str, layout: &Struct, members: &[Ty]) -> fmt::Result {
        let Struct { size, align, .. } = layout;
        let aligned = if layout.align > layout.natural_align {
            format!(", align({align})")
        } else {
            String::new()
        };
        // Rust does not let one struct be both packed and aligned.
        let is_wrapped = layout.packed && !aligned.is_empty();
        let inner = if is_wrapped {
            &format!("{name}_packed")
        } else {
            name
        };
        self.open_struct(inner, if layout.packed { ", packed" } else { &aligned })?;
        for (index, (ty, field)) in members.iter().zip(&layout.fields).enumerate() {
            // Nor does it let a packed one name an aligned one, except through a generic type.
            match layout.packed && has_raised_alignment(&field.ty) {
                true => writeln!(
                    self.types,
                    "    pub f{index}: ::core::mem::ManuallyDrop<{ty}>,"
                )?,
                false => writeln!(self.types, "    pub f{index}: {ty},")?,
            }
        }
        self.types.push_str("}\n");
        if is_wrapped {
            self.open_struct(name, &aligned)?;
            writeln!(self.types, "    pub packed: {inner},\n}}")?;
        }
        self.types.push_str("const _: () = {\n");
        writeln!(
            self.types,
            "    assert!(::core::mem::size_of::<{name}>() == {size});"
        )?;
        writeln!(
            self.types,
            "    assert!(::core::mem::align_of::<{name}>() == {align});"
        )?;
        for (index, field) in layout.fields.iter().enumerate().skip(1) {
            writeln!(
                self.types,
                "    assert!(::core::mem::offset_of!({inner}, f{index}) == {});",
                field.offset
            )?;
        }
        self.types.write_str("};\n")
    }

    fn alias(&mut self, name: &str, ty: &Ty) -> fmt::Result {
        writeln!(self.types, "\n{ALLOW_FOR_TYPE}pub type {name} = {ty};")
    }

    fn launcher(&mut self, name: &str, params: &[Param]) -> fmt::Result {
        self.functions
            .extend(["    pub fn ", name, "(config: *const rcir_launch_config"]);
        for param in params {
            write!(self.functions, ", {param}: {}", param.ty)?;
        }
        self.functions.write_str(") -> i32;\n")
    }

    fn function(&mut self, name: &str, result: Option<&Ty>) -> fmt::Result {
        match result {
            Some(ty) => writeln!(self.functions, "    pub fn {name}() -> {ty};"),
            None => writeln!(self.functions, "    pub fn {name}();"),
        }
    }

    fn finish(self) -> String {
        let open = "\n#[allow(dead_code, improper_ctypes, missing_docs, rustdoc::all)]\nunsafe extern \"C\" {\n";
        [
            include_str!("prelude.rs.in"),
            &self.types,
            open,
            &self.functions,
            "}\n",
        ]
        .concat()
    }
}

fn has_raised_alignment(ty: &CType) -> bool {
    match ty {
        CType::Array(element, _) => has_raised_alignment(element),
        CType::Struct(it) => {
            it.align > it.natural_align
                || it
                    .fields
                    .iter()
                    .any(|field| has_raised_alignment(&field.ty))
        }
        _ => matches!(ty, CType::Opaque { align: 2.., .. }),
    }
}
