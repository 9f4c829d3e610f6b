//! Takes a kernel's parameter types from its Itanium mangled name.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

use crate::Scalar;

/// Substitutions let a short name demangle to an exponentially long one.
const MAX_DEMANGLED: usize = 1 << 16;

/// The C++ declaration that `name` stands for, if it is a mangled name of a reasonable size.
pub(crate) fn demangle(name: &str) -> Option<String> {
    struct Bounded(String);
    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            let fits = self.0.len() <= MAX_DEMANGLED;
            fits.then_some(()).ok_or(fmt::Error)
        }
    }
    if !name.starts_with("_Z") || name.len() > MAX_DEMANGLED {
        return None;
    }
    // Relocatable code adds a unit's hash to the names of its static kernels.
    let name = name.split(".intern.").next()?.split("__intern__").next()?;
    let mut out = Bounded(String::new());
    let options = DemangleOptions::new().no_return_type();
    let symbol = Symbol::new(name).ok()?;
    symbol.structured_demangle(&mut out, &options).ok()?;
    Some(out.0)
}

/// For each parameter of a demangled function, its type if that is a scalar.
pub(crate) fn param_types(declaration: &str) -> Option<Vec<Option<Scalar>>> {
    let inside = declaration.strip_suffix(')')?;
    let (mut types, mut end, mut depth) = (Vec::new(), inside.len(), 0usize);
    for (at, byte) in inside.bytes().enumerate().rev() {
        match (byte, depth) {
            (b',' | b'(', 0) => {
                let param = inside[at + 1..end].trim();
                if !param.is_empty() {
                    types.push(scalar(param));
                }
                if byte == b'(' {
                    types.reverse();
                    return Some(types);
                }
                end = at;
            }
            (b')' | b'>' | b']' | b'}', _) => depth += 1,
            (b'(' | b'<' | b'[' | b'{', _) => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn scalar(mut ty: &str) -> Option<Scalar> {
    let qualifiers = [" const", " volatile", " restrict"];
    while let Some(rest) = qualifiers.iter().find_map(|word| ty.strip_suffix(word)) {
        ty = rest;
    }
    Some(match ty {
        "bool" => Scalar::Bool,
        // The host decides whether these are signed.
        "char" => Scalar::Integer(8),
        "wchar_t" => Scalar::Integer(32),
        "signed char" => Scalar::Signed(8),
        "short" => Scalar::Signed(16),
        "int" => Scalar::Signed(32),
        "long" | "long long" => Scalar::Signed(64),
        "__int128" => Scalar::Signed(128),
        "unsigned char" | "char8_t" => Scalar::Unsigned(8),
        "unsigned short" | "char16_t" => Scalar::Unsigned(16),
        "unsigned int" | "char32_t" => Scalar::Unsigned(32),
        "unsigned long" | "unsigned long long" => Scalar::Unsigned(64),
        "unsigned __int128" => Scalar::Unsigned(128),
        "_Float16" => Scalar::Float(16),
        "float" => Scalar::Float(32),
        "double" => Scalar::Float(64),
        _ if is_pointer(ty) => Scalar::Pointer,
        _ => return None,
    })
}

/// `T*` or `T&`, or a pointer to a function or an array; not a pointer to a member.
fn is_pointer(ty: &str) -> bool {
    let outside_templates = ty.split('<').next().unwrap_or(ty);
    let is_plain = ty.ends_with(['*', '&']) && !ty.ends_with("::*");
    is_plain || (outside_templates.contains("(*)") && ty.ends_with([')', ']']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn types(name: &str) -> String {
        let types = param_types(&demangle(name).unwrap()).unwrap();
        let name = |ty: Option<Scalar>| ty.map_or("?".to_owned(), |ty| ty.to_string());
        types.into_iter().map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn finds_scalars_and_nothing_else() {
        assert_eq!(types("_Z4nonev"), "");
        assert_eq!(types("_Z1kPfa1Sjb6float4"), "ptr s8 ? u32 bool ?");
        assert_eq!(types("_Z1kPKdS0_Ri"), "ptr ptr ptr");
        assert_eq!(types("_Z1kIdLi3EEvT_PS0_m"), "f64 ptr u64");
        assert_eq!(types("_Z1kIJifEEvDpT_"), "s32 f32");
        assert_eq!(types("_Z1kPFviiEPA4_fM1Si"), "ptr ptr ?");
        assert_eq!(types("_Z1k4PairIPiPfEs"), "? s16");
        assert_eq!(types("_ZN12_GLOBAL__N_11kEl"), "s64");
        assert_eq!(types("_ZL1kf.intern.b04fd23c98500190"), "f32");
    }

    #[test]
    fn gives_up_on_a_name_that_doubles_at_each_step() {
        let mut name = "_Z1k1AIiiE".to_owned();
        for digit in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars() {
            name += &format!("S_IS{digit}_S{digit}_E");
        }
        assert_eq!(demangle(&name), None);
    }
}
