//! Going through variables: with a call for each in the clang style, and with a loop in the compact one.

use super::{
    Address, Lowering, Style,
    records::{self, Class, Flags, Record},
    tables::{advance, emit_names, emit_pieces, name_at, name_symbol},
    variables::Shadow,
};
use crate::builder::{Binding, Body};
use rcir_dialect::{Linkage, Variable};
use rcir_support::ir::Value;
use std::ops::Range;

/// The variables that `images` register, each with its shadow.
pub fn members<'v, 'c>(
    lowering: &Lowering<'v, 'c>,
    images: Range<usize>,
    shadows: &'v [Shadow],
) -> impl Iterator<Item = (&'v Variable<'c>, &'v Shadow)> {
    let program = lowering.program;
    program.images[images]
        .iter()
        .flat_map(|image| &image.variables)
        .map(|&index| (&program.variables[index], &shadows[index]))
        .filter(|(variable, _)| variable.linkage != Some(Linkage::Extern))
}

/// The variables that some images register, with their names and tables in place.
pub struct Variables<'v, 'c> {
    members: Vec<(&'v Variable<'c>, &'v Shadow)>,
    /// In the compact style, if there are any variables.
    pub tables: Option<Tables>,
}

pub struct Tables {
    names: String,
    /// For each variable: the size in two halves, the name's offset, the flags and the datum.
    rows: String,
    addresses: String,
    /// Whether each variable has a second address, its slot.
    has_slots: bool,
}

const ROW_WORDS: u64 = 5;

impl<'v, 'c> Variables<'v, 'c> {
    pub fn emit(lowering: &Lowering<'v, 'c>, images: Range<usize>, shadows: &'v [Shadow]) -> Self {
        let (b, image) = (&lowering.b, images.start);
        let members: Vec<_> = members(lowering, images, shadows).collect();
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
        let end = body.int(64, (self.members.len() as u64 * tables.width()) as i64);
        body.repeat(tables.start(body), end, |state| {
            tables.step(body, state, visit)
        });
    }

    /// The classes that occur among them.
    pub fn classes(&self) -> Vec<Class> {
        let occurs = |class: &Class| self.members.iter().any(|(it, _)| Class::of(it) == *class);
        Class::ALL.into_iter().filter(occurs).collect()
    }
}

impl Tables {
    /// How many addresses each variable has.
    pub fn width(&self) -> u64 {
        1 + u64::from(self.has_slots)
    }

    /// A loop's state at the first variable: the number of addresses read, the next address, and the row.
    pub fn start<'c>(&self, body: &Body<'_, 'c>) -> [Value<'c>; 3] {
        [
            body.int(64, 0),
            body.address_of(&self.addresses),
            body.address_of(&self.rows),
        ]
    }

    /// Calls `visit` with the next variable's record, and gives the state after it.
    pub fn step<'c>(
        &self,
        body: &Body<'_, 'c>,
        [taken, cursor, row]: [Value<'c>; 3],
        visit: impl FnOnce(&Record<'c>),
    ) -> [Value<'c>; 3] {
        let (types, width) = (body.types, self.width());
        let word = |index: u64| body.load(types.i32, body.offset(row, 4 * index));
        visit(&Record {
            address: body.load(types.ptr, cursor),
            slot: body.load(types.ptr, body.offset(cursor, 8 * (width - 1))),
            name: name_at(body, body.address_of(&self.names), word(2)),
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
    }
}
