//! Checks a declaration against a library's definition, and writes declarations.

use super::Library;
use crate::device::problem::Problem;
use rcir_support::llvm::{Global, Signature, Slot};

/// `@name`, in quotes where MLIR needs them.
fn symbol(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte);
    if name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(is_bare)
    {
        return format!("@{name}");
    }
    let escape = |byte: u8| {
        if is_bare(byte) {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:02X}")
        }
    };
    format!("@\"{}\"", name.bytes().map(escape).collect::<String>())
}

/// A type with its attributes.
pub fn slot_text(slot: &Slot) -> String {
    let mut attributes = Vec::new();
    if let Some(indirect) = &slot.indirect {
        attributes.extend(
            indirect
                .align
                .map(|align| format!("llvm.align = {align} : i64")),
        );
        attributes.push(format!("llvm.{} = {}", indirect.kind, indirect.ty));
    }
    attributes.extend(slot.extension.map(|it| format!("llvm.{it}")));
    if attributes.is_empty() {
        slot.ty.clone()
    } else {
        format!("{} {{{}}}", slot.ty, attributes.join(", "))
    }
}

/// How the `llvm` dialect declares `global`.
pub fn declaration(global: Global) -> String {
    let name = symbol(&global.name());
    let Some(signature) = global.signature() else {
        return format!(
            "llvm.mlir.global external {name}() {{addr_space = {} : i32}} : {}",
            global.address_space(),
            global.value_type()
        );
    };
    let params: Vec<_> = signature
        .params
        .iter()
        .map(slot_text)
        .chain(signature.is_variadic.then(|| "...".to_owned()))
        .collect();
    let result = match &signature.result {
        Some(slot) if slot.extension.is_some() => format!(" -> ({})", slot_text(slot)),
        Some(slot) => format!(" -> {}", slot.ty),
        None => String::new(),
    };
    let attributes = if global.has_flag("convergent") {
        " attributes {convergent}"
    } else {
        ""
    };
    format!(
        "llvm.func {name}({}){result}{attributes}",
        params.join(", ")
    )
}

/// All that must agree about a parameter or a result. A struct behind a pointer is only copied,
/// so any type of its size will do.
fn essence(slot: Option<&Slot>) -> String {
    match slot {
        None => "nothing".to_owned(),
        Some(Slot {
            ty, indirect: None, ..
        }) => format!("'{ty}'"),
        Some(Slot {
            ty,
            indirect: Some(it),
            ..
        }) => format!("'{ty}' with 'llvm.{}' of {} bytes", it.kind, it.size),
    }
}

fn differ(what: &str, ours: String, theirs: String) -> Option<String> {
    (ours != theirs).then(|| format!("{what} {ours} here, and {theirs} there"))
}

fn function_difference(ours: &Signature, theirs: &Signature) -> Option<String> {
    let count = |it: &Signature| {
        format!(
            "{}{}",
            it.params.len(),
            if it.is_variadic { " or more" } else { "" }
        )
    };
    let mut pairs = ours.params.iter().zip(&theirs.params).zip(1..);
    differ("the number of parameters is", count(ours), count(theirs))
        .or_else(|| {
            pairs.find_map(|((ours, theirs), at)| {
                differ(
                    &format!("parameter {at} is"),
                    essence(Some(ours)),
                    essence(Some(theirs)),
                )
            })
        })
        .or_else(|| {
            differ(
                "it returns",
                essence(ours.result.as_ref()),
                essence(theirs.result.as_ref()),
            )
        })
}

fn difference(ours: Global, theirs: Global) -> Option<String> {
    let kind = |it: Global| match () {
        () if it.is_kernel() => "a kernel".to_owned(),
        () if it.is_function() => "a function".to_owned(),
        () => format!("a variable in address space {}", it.address_space()),
    };
    differ("it is", kind(ours), kind(theirs)).or_else(|| {
        match (ours.signature(), theirs.signature()) {
            (Some(ours), Some(theirs)) => function_difference(&ours, &theirs),
            // An array of no elements stands for one of unknown length.
            _ if ours.size() == 0 => None,
            _ if is_aggregate(ours) || is_aggregate(theirs) => differ(
                "its size in bytes is",
                ours.size().to_string(),
                theirs.size().to_string(),
            ),
            _ => differ(
                "its type is",
                format!("'{}'", ours.value_type()),
                format!("'{}'", theirs.value_type()),
            ),
        }
    })
}

/// Whether a variable is a struct or an array.
pub fn is_aggregate(variable: Global) -> bool {
    let ty = variable.value_type();
    ty.starts_with("!llvm.struct") || ty.starts_with("!llvm.array")
}

/// What is wrong with `declared`, given that `library` has `defined`.
pub fn mismatch(declared: Global, defined: Global, library: &Library) -> Option<Problem> {
    let (name, difference) = (declared.name(), difference(declared, defined)?);
    let message = format!(
        "'{name}' does not match its definition in '{}': {difference}",
        library.name()
    );
    Some(
        Problem::at(name, message)
            .note(format!("declared as: {}", declaration(declared)))
            .note(format!("defined as:  {}", declaration(defined))),
    )
}
