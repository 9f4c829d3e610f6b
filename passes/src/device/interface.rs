//! What the host sees of a `gpu.module`: its kernels and its variables.

use super::{arch::Vendor, symbol_name};
use rcir_support::{
    Failed,
    ir::{Attribute, AttributeExt, Op, Type, TypeExt, ValueLike, entries, expanded_count},
};
use rustc_hash::FxHashMap;

/// The attribute that keeps the types of kernels as they were written.
pub const KERNELS: &str = "rcir.kernels";

pub const SHARED_SPACE: u32 = 3;
const CONSTANT_SPACE: u32 = 4;

/// The keyword for a variable in this address space, if the host can reach one there.
/// Both vendors number the spaces alike.
pub fn space_keyword(address_space: u32) -> Option<&'static str> {
    match address_space {
        0 | 1 => Some("device"),
        CONSTANT_SPACE => Some("constant"),
        _ => None,
    }
}

type Attributes<'c> = Vec<(&'c str, Attribute<'c>)>;

pub fn is_kernel(op: Op) -> bool {
    let has = |name| op.attribute(name).is_some();
    op.body().is_some()
        && match op.name() {
            "gpu.func" => has("gpu.kernel"),
            "llvm.func" => has("gpu.kernel") || has("nvvm.kernel") || has("rocdl.kernel"),
            _ => false,
        }
}

/// Gives an `llvm.func` the marks that the gpu dialect and the translation look for.
pub fn mark_as_kernel(function: Op, vendor: Vendor) {
    for dialect in ["gpu", vendor.dialect()] {
        function.set_attribute(&format!("{dialect}.kernel"), function.cx().unit());
    }
}

/// The type of each parameter of a function that has a body, with its attributes.
fn params<'c>(function: Op<'c>) -> Vec<(Type<'c>, Attributes<'c>)> {
    // The block of a gpu.func also takes its workgroup and private memory.
    let types = function
        .attribute("function_type")
        .and_then(AttributeExt::held_type)
        .and_then(TypeExt::function_parts)
        .map_or_else(
            || {
                function
                    .body()
                    .iter()
                    .flat_map(|it| it.arguments())
                    .map(|it| it.r#type())
                    .collect()
            },
            |(types, _)| types,
        );
    let mut attributes = function
        .attribute("arg_attrs")
        .and_then(AttributeExt::elements)
        .into_iter()
        .flatten();
    types
        .into_iter()
        .map(|ty| (ty, attributes.next().map(entries).unwrap_or_default()))
        .collect()
}

fn find<'c>(attributes: &[(&str, Attribute<'c>)], name: &str) -> Option<Attribute<'c>> {
    attributes.iter().find(|it| it.0 == name).map(|it| it.1)
}

/// The `rcir.kernels` of `module`: those that linking left on it, or else its own.
pub fn kernels<'c>(module: Op<'c>, vendor: Vendor) -> Result<Attribute<'c>, Failed> {
    if let Some(recorded) = module.attribute(KERNELS) {
        return Ok(recorded);
    }
    let cx = module.cx();
    let mut kernels = Vec::new();
    for kernel in module.children().filter(|&op| is_kernel(op)) {
        let mut types = Vec::new();
        for (index, (ty, attributes)) in params(kernel).into_iter().enumerate() {
            let byval = find(&attributes, "llvm.byval");
            if byval.is_some() && (vendor == Vendor::Amd || ty.pointer_space().is_none()) {
                let why = if vendor == Vendor::Amd {
                    "which AMD's kernels cannot have"
                } else {
                    "which is for an '!llvm.ptr'"
                };
                return Err(Failed::at(
                    kernel.location(),
                    format_args!(
                        "parameter {} of '{}' has 'llvm.byval', {why}; give it the struct's own type instead",
                        index + 1,
                        symbol_name(kernel)
                    ),
                ));
            }
            let byref = find(&attributes, "llvm.byref").filter(|_| vendor == Vendor::Amd);
            let Some(pointee) = byval.or(byref).and_then(AttributeExt::held_type) else {
                types.push(ty);
                continue;
            };
            let natural = rcir_dialect::c_type(pointee).map_or(u64::MAX, |it| it.align());
            types.push(
                match find(&attributes, "llvm.align").and_then(AttributeExt::integer) {
                    Some(align) if align as u64 > natural => cx
                        .parse_attribute(&format!("!rcir.aligned<{pointee}, {align}>"))
                        .and_then(AttributeExt::held_type)
                        .ok_or(Failed)?,
                    _ => pointee,
                },
            );
        }
        kernels.push((
            symbol_name(kernel),
            cx.type_attribute(cx.function_type(&types, &[])),
        ));
    }
    Ok(cx.dictionary(&kernels))
}

/// Puts back on `lowered` the attributes of each `llvm.byval` parameter of `original`, which
/// upstream's lowering of `gpu.func` drops.
pub fn restore_byval<'c>(original: Op<'c>, lowered: Op<'c>) {
    let cx = original.cx();
    let has_attributes = |op: &Op| op.name() == "gpu.func" && op.attribute("arg_attrs").is_some();
    let before: FxHashMap<_, _> = original
        .children()
        .filter(has_attributes)
        .map(|op| (symbol_name(op), op))
        .collect();
    for function in lowered.children() {
        let Some(&before) = before.get(symbol_name(function)) else {
            continue;
        };
        let mut all: Vec<_> = params(function)
            .iter()
            .map(|(_, it)| cx.dictionary(it))
            .collect();
        let mut index = 0;
        for (ty, attributes) in params(before) {
            if find(&attributes, "llvm.byval").is_some() {
                all[index] = cx.dictionary(&attributes);
            }
            index += expanded_count(ty);
        }
        function.set_attribute("arg_attrs", cx.array(&all));
    }
}

/// The type of each variable in `lowered`.
pub fn variable_types<'c>(lowered: Op<'c>) -> FxHashMap<&'c str, Type<'c>> {
    let globals = lowered
        .children()
        .filter(|op| op.name() == "llvm.mlir.global");
    globals
        .filter_map(|op| Some((symbol_name(op), op.attribute("global_type")?.held_type()?)))
        .collect()
}
