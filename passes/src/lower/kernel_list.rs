//! Going through kernels: with a call for each in the clang style, and with a loop in the compact one.

use super::{
    Address, Lowering, Style,
    tables::{advance, emit_names, emit_pieces, name_at, name_symbol},
};
use crate::builder::{Binding, Body};
use rcir_dialect::{Kernel, Linkage};
use rcir_support::ir::Value;
use std::ops::Range;

/// The kernels in one turn of a loop, so that it runs no more instructions than a list of calls.
const UNROLL: u64 = 16;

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

/// The kernels that `images` register, each with its key.
pub fn members<'k, 'c>(
    lowering: &Lowering<'k, 'c>,
    images: Range<usize>,
    keys: &'k [Address],
) -> impl Iterator<Item = (&'k Kernel<'c>, &'k Address)> {
    let program = lowering.program;
    program.images[images]
        .iter()
        .flat_map(|image| &image.kernels)
        .map(|&index| (&program.kernels[index], &keys[index]))
        .filter(|(kernel, _)| kernel.linkage != Some(Linkage::Extern))
}

/// The keys and names of some kernels, as a function sees them.
pub struct KernelTable<'c> {
    count: u64,
    stride: Option<u64>,
    /// The first key if there is a stride, and else the table of keys.
    first: Value<'c>,
    names: Value<'c>,
    name_offsets: Value<'c>,
}

impl<'c> KernelTable<'c> {
    /// Defines the tables for the kernels of `images`, if they have any.
    pub fn emit(
        lowering: &Lowering<'_, 'c>,
        body: &Body<'_, 'c>,
        images: Range<usize>,
        keys: &[Address],
    ) -> Option<Self> {
        let image = images.start;
        let (kernels, keys): (Vec<_>, Vec<_>) = members(lowering, images, keys)
            .map(|(kernel, key)| (kernel, key.clone()))
            .unzip();
        let first_key = keys.first()?;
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
        let first = if stride.is_some() {
            first_key.value(body)
        } else {
            emit_pieces(body, &table, &keys);
            body.address_of(&table)
        };
        Some(Self {
            count: keys.len() as u64,
            stride,
            first,
            names: body.address_of(&names),
            name_offsets: body.address_of(&offsets),
        })
    }

    /// A loop's state at the first kernel: its index, and where its key is found.
    pub fn start(&self, body: &Body<'_, 'c>) -> [Value<'c>; 2] {
        [body.int(64, 0), self.first]
    }

    /// Calls `visit` with the key and the name of the next `count` kernels, and gives the state
    /// after them. Without a stride, `count` is 1.
    pub fn step(
        &self,
        body: &Body<'_, 'c>,
        [index, cursor]: [Value<'c>; 2],
        count: u64,
        visit: impl Fn(Value<'c>, Value<'c>),
    ) -> [Value<'c>; 2] {
        let types = body.types;
        for ahead in 0..count {
            let key = match self.stride {
                Some(stride) => body.offset(cursor, ahead * stride),
                None => body.load(types.ptr, cursor),
            };
            let offsets = body.index(self.name_offsets, types.i32, index);
            let offset = body.load(types.i32, body.offset(offsets, 4 * ahead));
            visit(key, name_at(body, self.names, offset));
        }
        let done = body.binary("llvm.add", index, body.int(64, count as i64));
        match self.stride {
            Some(stride) => [done, body.offset(cursor, count * stride)],
            None => [done, advance(body, cursor, count, done)],
        }
    }
}

/// Calls `visit` with the key and the name of each kernel that `image` registers.
pub fn for_each<'c>(
    lowering: &Lowering<'_, 'c>,
    body: &Body<'_, 'c>,
    image: usize,
    keys: &[Address],
    visit: impl Fn(Value<'c>, Value<'c>),
) {
    if lowering.options.style == Style::Clang {
        for (kernel, key) in members(lowering, image..image + 1, keys) {
            body.because_of(kernel.op);
            body.c_string(&name_symbol(kernel.name), kernel.device_name);
            visit(key.value(body), body.address_of(&name_symbol(kernel.name)));
        }
        return;
    }
    let Some(table) = KernelTable::emit(lowering, body, image..image + 1, keys) else {
        return;
    };
    let (count, stride) = (table.count, table.stride.unwrap_or(0));
    let unrolled = table.stride.map_or(0, |_| count - count % UNROLL);
    for (start, end, step) in [(0, unrolled, UNROLL), (unrolled, count, 1)] {
        if start < end {
            let state = [
                body.int(64, start as i64),
                body.offset(table.first, start * stride),
            ];
            body.repeat(state, body.int(64, end as i64), |state| {
                table.step(body, state, step, &visit)
            });
        }
    }
}
