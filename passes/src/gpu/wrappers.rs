//! Calls of upstream's `mgpu` wrapper library, which `--gpu-to-llvm` and `--convert-nvgpu-to-nvvm`
//! leave, as calls of the runtime.

use super::{
    memory::Rows,
    memref::Unranked,
    site::{Calls, Site},
    tensor_map::ELEMENT_SIZES,
};
use rcir_support::ir::{AttributeExt, Op, Value, ValueExt};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each function's name after `mgpu`, and its type as upstream declares it.
const KNOWN: [(&str, &str); 17] = [
    ("StreamCreate", "ptr ()"),
    ("StreamDestroy", "void (ptr)"),
    ("StreamSynchronize", "void (ptr)"),
    ("StreamWaitEvent", "void (ptr, ptr)"),
    ("EventCreate", "ptr ()"),
    ("EventDestroy", "void (ptr)"),
    ("EventSynchronize", "void (ptr)"),
    ("EventRecord", "void (ptr, ptr)"),
    ("MemAlloc", "ptr (i64, ptr, i8)"),
    ("MemFree", "void (ptr, ptr)"),
    ("Memcpy", "void (ptr, ptr, i64, ptr)"),
    ("Memset16", "void (ptr, i16, i64, ptr)"),
    ("Memset32", "void (ptr, i32, i64, ptr)"),
    ("MemHostRegisterMemRef", "void (i64, ptr, i64)"),
    ("MemHostUnregisterMemRef", "void (i64, ptr, i64)"),
    ("SetDefaultDevice", "void (i32)"),
    (
        "TensorMapEncodeTiledMemref",
        "ptr (i64, ptr, i64, i64, i64, i64, i64, ptr)",
    ),
];

fn wrapper_name<'c>(op: Op<'c>, attribute: &str) -> Option<&'c str> {
    op.attribute(attribute)?.text()?.strip_prefix("mgpu")
}

/// The declarations of known wrappers, and the calls of them.
pub struct Wrappers<'c> {
    declarations: Vec<(&'c str, Op<'c>)>,
    calls: Vec<(&'c str, Op<'c>)>,
    /// Those whose address is taken.
    needed: FxHashSet<&'c str>,
}

impl<'c> Wrappers<'c> {
    pub fn find(all: &[Op<'c>]) -> Self {
        let known: FxHashMap<_, _> = KNOWN.into_iter().collect();
        let named = |kind, attribute| {
            let ops = all.iter().filter(move |op| op.name() == kind);
            ops.filter_map(move |&op| Some((wrapper_name(op, attribute)?, op)))
        };
        let is_upstreams = |&(name, op): &(&str, Op)| {
            let ty = op.attribute("function_type").map(|it| it.to_string());
            op.body().is_none() && known.get(name).map(|it| format!("!llvm.func<{it}>")) == ty
        };
        let declarations: Vec<_> = named("llvm.func", "sym_name")
            .filter(is_upstreams)
            .collect();
        let calls = named("llvm.call", "callee")
            .filter(|(name, _)| declarations.iter().any(|(it, _)| it == name))
            .collect();
        Self {
            declarations,
            calls,
            needed: named("llvm.mlir.addressof", "global_name")
                .map(|(name, _)| name)
                .collect(),
        }
    }

    pub fn replace(mut self, calls: &Calls<'_, 'c>) {
        let Some(vendor) = calls.vendor else { return };
        for (name, op) in self.calls {
            match calls.before(op, op.location(), vendor, |site| {
                lower(site, name, &op.operands())
            }) {
                Some(result) => op.replace_with(result.as_slice()),
                None => _ = self.needed.insert(name),
            }
        }
        self.declarations
            .iter()
            .filter(|(name, _)| !self.needed.contains(name))
            .for_each(|(_, op)| op.erase());
    }
}

fn constant(value: Value) -> Option<i64> {
    value
        .definition()
        .filter(|op| op.name().ends_with(".constant"))?
        .attribute("value")?
        .integer()
}

/// Gives the call's result, or `None` for a call that upstream would not have made.
fn lower<'c>(
    site: &Site<'_, '_, 'c>,
    name: &str,
    operands: &[Value<'c>],
) -> Option<Option<Value<'c>>> {
    match (name, operands) {
        ("StreamCreate", _) => return Some(Some(site.new_stream())),
        ("EventCreate", _) => return Some(Some(site.new_event())),
        ("MemAlloc", &[bytes, _, is_shared]) => {
            return Some(Some(site.allocate(bytes, constant(is_shared)? != 0)));
        }
        ("TensorMapEncodeTiledMemref", &[rank, descriptor, ref settings @ .., tile]) => {
            let size = ELEMENT_SIZES
                .get(constant(settings[0])? as usize)
                .filter(|_| site.vendor.is_cuda())?;
            return Some(Some(site.tensor_map(
                Unranked { rank, descriptor },
                *size,
                settings.try_into().ok()?,
                tile,
            )));
        }
        ("StreamWaitEvent", &[stream, event]) => {
            site.runtime(name, &[stream, event, site.int(32, 0)])
        }
        ("MemFree", &[address, stream]) => {
            site.synchronize(stream);
            site.runtime("Free", &[address]);
        }
        ("Memcpy", &[to, from, bytes, stream]) => {
            site.copy_rows(&Rows::one(to, bytes), &Rows::one(from, bytes), stream)
        }
        ("Memset16" | "Memset32", &[to, pattern, count, stream]) => {
            let size = if name == "Memset16" { 2 } else { 4 };
            site.fill_rows(
                &Rows::one(to, site.binary("llvm.mul", count, site.int(64, size))),
                pattern,
                size,
                stream,
            );
        }
        ("MemHostRegisterMemRef" | "MemHostUnregisterMemRef", &[rank, descriptor, size]) => {
            site.set_registered(
                Unranked { rank, descriptor },
                size,
                name == "MemHostRegisterMemRef",
            );
        }
        ("SetDefaultDevice", _) => site.runtime("SetDevice", operands),
        _ => site.runtime(name, operands),
    }
    Some(None)
}
