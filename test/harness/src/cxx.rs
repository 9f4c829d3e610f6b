//! A program as CUDA or HIP C++ that needs no SDK.

use rcir_abi::{CType, FloatKind};

use crate::program::commas;
use crate::{Kernel, Program, Runtime};

impl Program {
    /// The definitions of the kernels, with empty bodies, and of the variables.
    pub fn cxx(&self, runtime: Runtime) -> String {
        self.cxx_unit(runtime, "", " {}")
    }

    /// Their declarations alone.
    pub fn cxx_declarations(&self, runtime: Runtime) -> String {
        self.cxx_unit(runtime, "extern ", ";")
    }

    fn cxx_unit(&self, runtime: Runtime, storage: &str, body: &str) -> String {
        let mut text = runtime.cxx_prelude();
        for layout in &self.structs {
            let name = self.struct_name(layout);
            text += "struct ";
            if layout.packed {
                text += "__attribute__((packed)) ";
            }
            if layout.align > layout.natural_align {
                text += &format!("alignas({}) ", layout.align);
            }
            text += &format!("{name} {{");
            for (index, field) in layout.fields.iter().enumerate() {
                text += &format!(" {};", self.cxx_declarator(&field.ty, &format!("m{index}")));
            }
            text += " };\n";
        }
        text += "extern \"C\" {\n";
        for kernel in &self.kernels {
            let (name, params) = (&kernel.name, self.cxx_params(kernel));
            text += &format!("__global__ void {name}({params}){body}\n");
        }
        for variable in &self.variables {
            let declarator = self.cxx_declarator(&variable.ty, &variable.name);
            text += &format!("{storage}__{}__ {declarator};\n", variable.space.name());
        }
        text + "}\n"
    }

    /// Assertions that the compiler lays out each struct as [`CType`] does.
    pub fn cxx_layout_assertions(&self) -> String {
        let mut text = String::new();
        for layout in &self.structs {
            let (name, size, align) = (self.struct_name(layout), layout.size, layout.align);
            text +=
                &format!("static_assert(sizeof({name}) == {size} && alignof({name}) == {align}");
            for (index, field) in layout.fields.iter().enumerate() {
                text += &format!(
                    " && __builtin_offsetof({name}, m{index}) == {}",
                    field.offset
                );
            }
            text += ", \"\");\n";
        }
        text
    }

    /// The parameter list of `kernel`, whose names are `a0`, `a1` and so on.
    fn cxx_params(&self, kernel: &Kernel) -> String {
        let params = kernel.params.iter().enumerate();
        commas(params.map(|(index, ty)| self.cxx_declarator(ty, &format!("a{index}"))))
    }

    fn cxx_declarator(&self, ty: &CType, name: &str) -> String {
        match ty {
            CType::Array(element, count) => {
                self.cxx_declarator(element, &format!("{name}[{count}]"))
            }
            _ => format!("{} {name}", self.cxx_type(ty)),
        }
    }

    /// The name of a parameter's type.
    pub fn cxx_type(&self, ty: &CType) -> String {
        match ty {
            CType::Bool => "bool".into(),
            CType::Int { bits, signed } => {
                let names = ["char", "short", "int", "long long", "__int128"];
                let sign = if *signed { "signed" } else { "unsigned" };
                format!("{sign} {}", names[bits.ilog2() as usize - 3])
            }
            CType::Float(FloatKind::Half) => "_Float16".into(),
            CType::Float(FloatKind::BFloat) => "__bf16".into(),
            CType::Float(FloatKind::Single) => "float".into(),
            CType::Float(FloatKind::Double) => "double".into(),
            CType::Pointer => "void *".into(),
            CType::Vector(element, count) => format!("Vector<{}, {count}>", self.cxx_type(element)),
            CType::Struct(layout) => self.struct_name(layout),
            CType::Array(..) | CType::Opaque { .. } => unreachable!("not a generated parameter"),
        }
    }
}

impl Runtime {
    /// What clang needs of the SDK's headers.
    pub fn cxx_prelude(self) -> String {
        include_str!("prelude.h").replace("RUNTIME_", self.name())
    }
}
