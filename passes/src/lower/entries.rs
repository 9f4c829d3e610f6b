//! LLVM's offload entries: writing them for a wrapper, and walking the table that the linker makes.

use super::{
    Address, Lowering,
    records::{self, Flags, Record},
    tables,
    variables::Shadow,
};
use crate::{
    Format,
    builder::{Binding, Body, Builder, Comparison},
    runtime::{Sections, Vendor},
};
use rcir_dialect::{Linkage, Visibility};
use rcir_support::ir::{self, Op, Type, Value};

const SECTION: Sections = [
    "llvm_offload_entries",
    "llvm_offload_entries$OE",
    "__LLVM,offload_entries",
];
const NAME_SECTION: Sections = [".llvm.rodata.offloading", ".llvm.rodata.offloading", ""];
const VERSION: i64 = 1;

/// `{reserved, version, kind, flags, address, name, size, datum, slot}`
fn fields<'c>(b: &Builder<'c>) -> [Type<'c>; 9] {
    let types = b.types;
    [
        types.i64, types.i16, types.i16, types.i32, types.ptr, types.ptr, types.i64, types.i64,
        types.ptr,
    ]
}

fn entry_type<'c>(b: &Builder<'c>) -> Type<'c> {
    b.cx.struct_type(&fields(b), false)
}

struct Entry<'e, 'c> {
    op: Op<'c>,
    symbol: &'e str,
    device_name: &'e str,
    image: usize,
    linkage: Option<Linkage>,
    address: Address,
    slot: Option<&'e String>,
    /// 0 for a kernel.
    size: u64,
    flags_and_datum: (u32, u32),
}

/// Emits an entry for each kernel and variable that the module defines.
pub fn emit(lowering: &Lowering, keys: &[Address], shadows: &[Shadow]) {
    let kernels = lowering
        .program
        .kernels
        .iter()
        .zip(keys)
        .map(|(kernel, key)| Entry {
            op: kernel.op,
            symbol: kernel.name,
            device_name: kernel.device_name,
            image: kernel.image,
            linkage: kernel.linkage,
            address: key.clone(),
            slot: None,
            size: 0,
            flags_and_datum: (0, 0),
        });
    let variables = lowering
        .program
        .variables
        .iter()
        .zip(shadows)
        .map(|(variable, shadow)| Entry {
            op: variable.op,
            symbol: variable.name,
            device_name: variable.device_name,
            image: variable.image,
            linkage: variable.linkage,
            address: Address::of(&shadow.symbol),
            slot: shadow.slot.as_ref(),
            size: variable.ty.size(),
            flags_and_datum: records::describe(&lowering.b.host, variable),
        });
    let defined = kernels
        .chain(variables)
        .filter(|entry| entry.linkage != Some(Linkage::Extern));
    // Only the bounds of the section refer to entries, which is not enough for `lld --gc-sections`.
    tables::emit_used(
        lowering,
        "llvm.used",
        defined.map(|entry| emit_entry(lowering, &entry)).collect(),
    );
}

fn emit_entry<'c>(lowering: &Lowering<'_, 'c>, entry: &Entry<'_, 'c>) -> String {
    let b = &lowering.b;
    b.because_of(entry.op);
    let [symbol, name] =
        ["entry", "entry_name"].map(|role| format!(".offloading.{role}.{}", entry.symbol));
    let text = [entry.device_name.as_bytes(), b"\0"].concat();
    b.symbol(&name, Binding::INTERNAL)
        .constant()
        .unnamed()
        .align(1)
        .section(b.host.pick(NAME_SECTION))
        .bytes(&text);
    let is_internal = entry.linkage == Some(Linkage::Internal);
    let linkage = if is_internal {
        ir::Linkage::Internal
    } else {
        ir::Linkage::Weak
    };
    let binding = Binding {
        linkage,
        visibility: lowering.options.visibility,
    };
    let (flags, datum) = entry.flags_and_datum;
    b.symbol(&symbol, binding)
        .constant()
        .align(8)
        .section(b.host.pick(SECTION))
        .computed(entry_type(b), |body| {
            let members = [
                body.int(64, 0),
                body.int(16, VERSION),
                body.int(16, lowering.vendor(entry.image).offload_kind),
                body.int(32, flags.into()),
                entry.address.value(body),
                body.address_of(&name),
                body.int(64, entry.size as i64),
                body.int(64, datum.into()),
                entry
                    .slot
                    .map_or_else(|| body.null(), |slot| body.address_of(slot)),
            ];
            body.aggregate(entry_type(b), members)
        });
    symbol
}

/// The start and the end of the table.
pub fn bounds<'c>(lowering: &Lowering<'_, 'c>, body: &Body<'_, 'c>) -> [Value<'c>; 2] {
    let b = &lowering.b;
    let names = match b.host.format {
        // The first byte keeps LLVM from putting an underscore in front.
        Format::MachO => [
            "\u{1}section$start$__LLVM$offload_entries",
            "\u{1}section$end$__LLVM$offload_entries",
        ],
        _ => [
            "__start_llvm_offload_entries",
            "__stop_llvm_offload_entries",
        ],
    };
    let empty = b.cx.array_type(entry_type(b), 0);
    if b.is_missing(names[0]) && b.host.format == Format::Coff {
        // The linker sorts the parts of a section by what follows the `$`.
        let binding = Binding {
            linkage: ir::Linkage::WeakOdr,
            visibility: Visibility::Hidden,
        };
        for (name, section) in names
            .into_iter()
            .zip(["llvm_offload_entries$OA", "llvm_offload_entries$OZ"])
        {
            b.symbol(name, binding)
                .constant()
                .align(8)
                .section(section)
                .zeroed(empty);
        }
    } else if b.is_missing(names[0]) {
        for name in names {
            b.symbol(name, Binding::HIDDEN)
                .constant()
                .declare_global(empty);
        }
        if b.host.format == Format::Elf {
            // The linker defines the bounds only of a section that exists.
            let dummy = "__dummy.llvm_offload_entries";
            b.symbol(dummy, Binding::INTERNAL)
                .constant()
                .align(8)
                .section(b.host.pick(SECTION))
                .zeroed(empty);
            lowering.keep(dummy);
        }
    }
    names.map(|name| body.address_of(name))
}

/// Calls `visit` with the record of each of the vendor's entries. A kernel's has size 0.
pub fn for_each<'c>(
    lowering: &Lowering<'_, 'c>,
    body: &Body<'_, 'c>,
    vendor: &Vendor,
    visit: impl FnOnce(&Record<'c>),
) {
    let ([start, stop], fields, ty) = (bounds(lowering, body), fields(body), entry_type(body));
    body.if_then(body.compare(Comparison::NotEqual, start, stop), || {
        body.repeat([start], stop, |[cursor]| {
            let entry = body.load(ty, cursor);
            let field = |index: usize| body.member(entry, index, fields[index]);
            body.if_then(
                body.compare(
                    Comparison::Equal,
                    field(2),
                    body.int(16, vendor.offload_kind),
                ),
                || {
                    visit(&Record {
                        flags: Flags::Loaded(field(3)),
                        address: field(4),
                        name: field(5),
                        size: body.cast("llvm.trunc", field(6), body.types.size),
                        datum: body.cast("llvm.trunc", field(7), body.types.i32),
                        slot: field(8),
                    });
                },
            );
            [body.index(cursor, ty, body.int(32, 1))]
        });
    });
}
