//! Going through an image's kernels and variables: with a call for each in the clang style, and with
//! a loop over tables in the compact one.

use super::{
    Address, Lowering, Style,
    records::{self, Flags, Record},
    variables::Shadow,
};
use crate::builder::{Binding, Body, Builder};
use rcir_dialect::{Kernel, Linkage, Variable};
use rcir_support::ir::{self, Value};

/// LLVM builds a constant array of addresses in quadratic time, so a table is cut into pieces of
/// this many, each ending with the address of the next.
const PIECE: usize = 32;

/// The kernels in one turn of a loop, so that it runs no more instructions than a list of calls.
const UNROLL: u64 = 16;

/// Defines the pieces of a table, the first under `name`.
fn emit_pieces(b: &Builder, name: &str, addresses: &[Address]) {
    let piece_name = |index: usize| {
        if index == 0 {
            name.to_owned()
        } else {
            format!("{name}.{index}")
        }
    };
    for (index, piece) in addresses.chunks(PIECE).enumerate() {
        let next =
            ((index + 1) * PIECE < addresses.len()).then(|| Address::of(piece_name(index + 1)));
        let ty = b.cx.array_type(b.types.ptr, piece.len() as u64 + 1);
        b.symbol(&piece_name(index), Binding::PRIVATE)
            .constant()
            .align(8)
            .computed(ty, |body| {
                body.aggregate(
                    ty,
                    piece.iter().chain(&next).map(|address| address.value(body)),
                )
            });
    }
}

/// Steps over the `taken` addresses just read, which make `total` so far.
fn advance<'c>(body: &Body<'_, 'c>, cursor: Value<'c>, taken: u64, total: Value<'c>) -> Value<'c> {
    let next = body.offset(cursor, 8 * taken);
    let is_piece_done =
        body.is_zero(body.binary("llvm.and", total, body.int(64, PIECE as i64 - 1)));
    body.select(is_piece_done, body.load(body.types.ptr, next), next)
}

/// Defines `llvm.used` or `llvm.compiler.used`, with what the module already had in it.
pub fn emit_used(lowering: &Lowering, list: &str, symbols: Vec<String>) {
    let b = &lowering.b;
    if symbols.is_empty() {
        return;
    }
    let mut members: Vec<_> = symbols.into_iter().map(Address::of).collect();
    if members.len() > 4 * PIECE {
        // What a kept table refers to is kept too.
        let table = format!("__rcir_{list}");
        emit_pieces(b, &table, &members);
        members = vec![Address::of(table)];
    }
    members.extend(b.take_list(list).into_iter().map(Address::of));
    let ty = b.cx.array_type(b.types.ptr, members.len() as u64);
    b.symbol(list, Binding::plain(ir::Linkage::Appending))
        .section("llvm.metadata")
        .computed(ty, |body| {
            body.aggregate(ty, members.iter().map(|member| member.value(body)))
        });
}

/// Defines one string of all the names, and gives the offset of each.
fn emit_names<'n>(b: &Builder, symbol: &str, names: impl Iterator<Item = &'n str>) -> Vec<u32> {
    let mut text = Vec::new();
    let append = |name: &str| {
        let offset = u32::try_from(text.len()).expect("names take less than 4 GiB");
        text.extend_from_slice(name.as_bytes());
        text.push(0);
        offset
    };
    let offsets = names.map(append).collect();
    b.symbol(symbol, Binding::PRIVATE)
        .constant()
        .unnamed()
        .align(1)
        .bytes(&text);
    offsets
}

/// The distance between keys that lie evenly in one symbol, and so need no table.
fn stride(keys: &[Address]) -> Option<u64> {
    let stride = keys
        .get(1)
        .map_or(Some(0), |second| second.offset.checked_sub(keys[0].offset))?;
    let is_even = |pair: &[Address]| {
        pair[0].symbol == pair[1].symbol && pair[0].offset + stride == pair[1].offset
    };
    keys.windows(2).all(is_even).then_some(stride)
}

/// The symbol of a kernel's or variable's name as a C string of its own.
fn name_symbol(symbol: &str) -> String {
    format!("{symbol}.name")
}

/// Calls `visit` with the key and the name of each kernel that `image` registers.
pub fn for_each_kernel<'c>(
    lowering: &Lowering<'_, 'c>,
    body: &Body<'_, 'c>,
    image: usize,
    keys: &[Address],
    visit: impl Fn(Value<'c>, Value<'c>),
) {
    let is_defined = |(kernel, _): &(&Kernel, _)| kernel.linkage != Some(Linkage::Extern);
    let members = lowering.program.images[image]
        .kernels
        .iter()
        .map(|&index| (&lowering.program.kernels[index], &keys[index]));
    let members = members.filter(is_defined);
    if lowering.options.style == Style::Clang {
        for (kernel, key) in members {
            body.because_of(kernel.op);
            body.c_string(&name_symbol(kernel.name), kernel.device_name);
            visit(key.value(body), body.address_of(&name_symbol(kernel.name)));
        }
        return;
    }
    let (kernels, keys): (Vec<_>, Vec<_>) =
        members.map(|(kernel, key)| (kernel, key.clone())).unzip();
    if kernels.is_empty() {
        return;
    }
    let [names, offsets, table] = ["_kernel_names", "_kernel_name_offsets", "_kernel_table"]
        .map(|name| lowering.per_image(image, &lowering.vendor(image).reserved(name)));
    let name_offsets = emit_names(
        body,
        &names,
        kernels.iter().map(|kernel| kernel.device_name),
    );
    body.symbol(&offsets, Binding::PRIVATE)
        .constant()
        .words(&name_offsets);
    let stride = stride(&keys);
    if stride.is_none() {
        emit_pieces(body, &table, &keys);
    }
    let (types, count) = (body.types, kernels.len() as u64);
    let first = if stride.is_some() {
        keys[0].value(body)
    } else {
        body.address_of(&table)
    };
    let (names, offsets) = (body.address_of(&names), body.address_of(&offsets));
    let name = |index, ahead: u64| {
        let offset = body.load(
            types.i32,
            body.offset(body.index(offsets, types.i32, index), 4 * ahead),
        );
        body.index(names, types.i8, body.cast("llvm.zext", offset, types.i64))
    };
    let Some(stride) = stride else {
        return body.repeat(
            [body.int(64, 0), first],
            body.int(64, count as i64),
            |[index, cursor]| {
                visit(body.load(types.ptr, cursor), name(index, 0));
                let done = body.binary("llvm.add", index, body.int(64, 1));
                [done, advance(body, cursor, 1, done)]
            },
        );
    };
    let unrolled = count - count % UNROLL;
    for (start, end, step) in [(0, unrolled, UNROLL), (unrolled, count, 1)] {
        if start < end {
            let state = [
                body.int(64, start as i64),
                body.offset(first, start * stride),
            ];
            body.repeat(state, body.int(64, end as i64), |[index, key]| {
                (0..step)
                    .for_each(|ahead| visit(body.offset(key, ahead * stride), name(index, ahead)));
                [
                    body.binary("llvm.add", index, body.int(64, step as i64)),
                    body.offset(key, step * stride),
                ]
            });
        }
    }
}

/// The variables that an image registers, with their names and tables in place.
pub struct Variables<'v, 'c> {
    pub members: Vec<(&'v Variable<'c>, &'v Shadow)>,
    tables: Option<Tables>,
}

struct Tables {
    names: String,
    /// For each variable: the size in two halves, the name's offset, the flags and the datum.
    rows: String,
    addresses: String,
    /// Whether each variable has a second address, its slot.
    has_slots: bool,
}

const ROW_WORDS: u64 = 5;

impl<'v, 'c> Variables<'v, 'c> {
    pub fn emit(lowering: &Lowering<'v, 'c>, image: usize, shadows: &'v [Shadow]) -> Self {
        let Lowering { b, program, .. } = lowering;
        let members = program.images[image]
            .variables
            .iter()
            .map(|&index| (&program.variables[index], &shadows[index]));
        let members: Vec<_> = members
            .filter(|(variable, _)| variable.linkage != Some(Linkage::Extern))
            .collect();
        if lowering.options.style == Style::Clang || members.is_empty() {
            members.iter().for_each(|(variable, _)| {
                b.c_string(&name_symbol(variable.name), variable.device_name)
            });
            return Self {
                members,
                tables: None,
            };
        }
        let [names, rows, addresses] = ["_variable_names", "_variable_rows", "_variable_table"]
            .map(|name| lowering.per_image(image, &lowering.vendor(image).reserved(name)));
        let name_offsets = emit_names(
            b,
            &names,
            members.iter().map(|(variable, _)| variable.device_name),
        );
        let row = |((variable, _), name): (&(&Variable, _), u32)| {
            let (size, (flags, datum)) = (variable.ty.size(), records::describe(&b.host, variable));
            [size as u32, (size >> 32) as u32, name, flags, datum]
        };
        b.symbol(&rows, Binding::PRIVATE).constant().words(
            &members
                .iter()
                .zip(name_offsets)
                .flat_map(row)
                .collect::<Vec<_>>(),
        );
        let has_slots = members.iter().any(|(_, shadow)| shadow.slot.is_some());
        let both = members.iter().flat_map(|(_, shadow)| {
            [
                Some(&shadow.symbol),
                has_slots.then(|| shadow.slot.as_ref().unwrap_or(&shadow.symbol)),
            ]
        });
        emit_pieces(
            b,
            &addresses,
            &both.flatten().map(Address::of).collect::<Vec<_>>(),
        );
        Self {
            members,
            tables: Some(Tables {
                names,
                rows,
                addresses,
                has_slots,
            }),
        }
    }

    /// Calls `visit` with each variable's record. It may skip those that `is_wanted` refuses.
    pub fn for_each(
        &self,
        body: &Body<'_, 'c>,
        is_wanted: impl Fn(&Variable) -> bool,
        visit: impl Fn(&Record<'c>),
    ) {
        let Some(tables) = &self.tables else {
            for (variable, shadow) in self
                .members
                .iter()
                .filter(|(variable, _)| is_wanted(variable))
            {
                body.because_of(variable.op);
                let ((flags, datum), address) = (
                    records::describe(&body.host, variable),
                    body.address_of(&shadow.symbol),
                );
                visit(&Record {
                    address,
                    slot: shadow
                        .slot
                        .as_ref()
                        .map_or(address, |slot| body.address_of(slot)),
                    name: body.address_of(&name_symbol(variable.name)),
                    size: body.int(64, variable.ty.size() as i64),
                    flags: Flags::Known(flags),
                    datum: body.int(32, datum.into()),
                });
            }
            return;
        };
        if !self.members.iter().any(|(variable, _)| is_wanted(variable)) {
            return;
        }
        let (types, width) = (body.types, 1 + u64::from(tables.has_slots));
        let start = [
            body.int(64, 0),
            body.address_of(&tables.addresses),
            body.address_of(&tables.rows),
        ];
        body.repeat(
            start,
            body.int(64, (self.members.len() as u64 * width) as i64),
            |[taken, cursor, row]| {
                let word = |index: u64| body.load(types.i32, body.offset(row, 4 * index));
                visit(&Record {
                    address: body.load(types.ptr, cursor),
                    slot: body.load(types.ptr, body.offset(cursor, 8 * (width - 1))),
                    name: body.index(
                        body.address_of(&tables.names),
                        types.i8,
                        body.cast("llvm.zext", word(2), types.i64),
                    ),
                    size: body.load_aligned(types.i64, row, 4),
                    flags: Flags::Loaded(word(3)),
                    datum: word(4),
                });
                let taken = body.binary("llvm.add", taken, body.int(64, width as i64));
                [
                    taken,
                    advance(body, cursor, width, taken),
                    body.offset(row, 4 * ROW_WORDS),
                ]
            },
        );
    }
}
