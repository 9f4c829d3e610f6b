//! The parameters of functions in LLVM IR, cut down to what decides how they are passed.

use std::collections::HashMap;

use rcir_abi::{Extension, FloatKind, IrType, Part, Passing};
use regex::Regex;

/// The parameters of each function that `ir` defines or declares, by name. They lack their
/// own names, hints to the optimiser, and the type of a `byval` copy.
pub fn functions(ir: &str) -> HashMap<&str, Vec<String>> {
    let header =
        Regex::new(r#"(?m)^(?:define|declare) [^@]*@"?([^"(]+)"?\(((?:[^()]|\([^()]*\))*)\)"#)
            .expect("valid");
    let byval_type = Regex::new(r"byval\([^)]*\)").expect("valid");
    let names_and_hints = Regex::new(r" (%[\w.]+|noundef|inreg|dead_on_return)").expect("valid");
    let functions = header.captures_iter(ir).map(|found| {
        let (_, [name, params]) = found.extract();
        let params = byval_type.replace_all(params, "byval");
        let params = names_and_hints.replace_all(&params, "");
        (
            name,
            params.split_terminator(", ").map(String::from).collect(),
        )
    });
    functions.collect()
}

/// The parameters for `passing`, as [`functions`] would give them.
pub fn spelled(passing: &Passing) -> Vec<String> {
    match passing {
        Passing::Direct(parts) => parts.iter().map(spelled_part).collect(),
        Passing::ByValue { align, .. } => vec![format!("ptr byval align {align}")],
        Passing::Indirect => vec!["ptr".into()],
    }
}

fn spelled_part(part: &Part) -> String {
    let extension = match part.extension {
        Some(Extension::Sign) => " signext",
        Some(Extension::Zero) => " zeroext",
        None => "",
    };
    let stack_align = part
        .stack_align
        .map(|align| format!(" alignstack({align})"));
    spelled_type(&part.ty) + extension + &stack_align.unwrap_or_default()
}

fn spelled_type(ty: &IrType) -> String {
    match ty {
        IrType::Int(bits) => format!("i{bits}"),
        IrType::Float(FloatKind::Half) => "half".into(),
        IrType::Float(FloatKind::BFloat) => "bfloat".into(),
        IrType::Float(FloatKind::Single) => "float".into(),
        IrType::Float(FloatKind::Double) => "double".into(),
        IrType::Pointer => "ptr".into(),
        IrType::Vector(element, count) => format!("<{count} x {}>", spelled_type(element)),
        IrType::Array(element, count) => format!("[{count} x {}]", spelled_type(element)),
    }
}
