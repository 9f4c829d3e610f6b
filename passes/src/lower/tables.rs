//! Constant tables of addresses and of names.

use super::{Address, Lowering};
use crate::builder::{Binding, Body, Builder};
use rcir_support::ir::{self, Value};

/// LLVM builds a constant array of addresses in quadratic time, so a table is cut into pieces of
/// this many, each ending with the address of the next.
const PIECE: usize = 32;

/// Defines the pieces of a table, the first under `name`.
pub fn emit_pieces(b: &Builder, name: &str, addresses: &[Address]) {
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
pub fn advance<'c>(
    body: &Body<'_, 'c>,
    cursor: Value<'c>,
    taken: u64,
    total: Value<'c>,
) -> Value<'c> {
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
pub fn emit_names<'n>(b: &Builder, symbol: &str, names: impl Iterator<Item = &'n str>) -> Vec<u32> {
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

/// The name at `offset`, an `i32` that [`emit_names`] gave, in the string at `names`.
pub fn name_at<'c>(body: &Body<'_, 'c>, names: Value<'c>, offset: Value<'c>) -> Value<'c> {
    let offset = body.cast("llvm.zext", offset, body.types.i64);
    body.index(names, body.types.i8, offset)
}

/// The symbol of a kernel's or variable's name as a C string of its own.
pub fn name_symbol(symbol: &str) -> String {
    format!("{symbol}.name")
}
