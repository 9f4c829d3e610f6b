//! A program as a PTX image.

use rcir_abi::{CType, FloatKind};

use crate::program::commas;
use crate::{Program, Space};

impl Program {
    /// PTX that defines the variables, and the kernels with empty bodies.
    pub fn ptx(&self) -> String {
        let mut text = String::from(".version 8.1\n.target sm_80\n.address_size 64\n\n");
        for variable in &self.variables {
            let space = match variable.space {
                Space::Device => ".global",
                Space::Constant => ".const",
                Space::Managed => ".global .attribute(.managed)",
            };
            text += &format!(
                ".visible {space} {};\n",
                declare(&variable.ty, &variable.name)
            );
        }
        for kernel in &self.kernels {
            let name = &kernel.name;
            let params = commas(kernel.params.iter().enumerate().map(|(index, ty)| {
                format!(".param {}", declare(ty, &format!("{name}_param_{index}")))
            }));
            text += &format!(".visible .entry {name}({params}) {{ ret; }}\n");
        }
        text
    }
}

fn declare(ty: &CType, name: &str) -> String {
    let bits = ty.size() * 8;
    match ty {
        CType::Bool | CType::Int { bits: ..=64, .. } | CType::Pointer => format!(".u{bits} {name}"),
        CType::Float(FloatKind::Single | FloatKind::Double) => format!(".f{bits} {name}"),
        _ => format!(".align {} .b8 {name}[{}]", ty.align(), ty.size()),
    }
}
