//! Giving bytes to sections of a Mach-O object.
//!
//! Its one segment must hold all sections in the order of their addresses, so the images go after
//! the other sections' bytes, and the relocations and symbols move behind them.

use super::{Plan, Section, fit_in_32_bits, header_at, position_in, unexpected};
use object::{
    LittleEndian as LE, U32,
    macho::{
        self, DysymtabCommand, LinkeditDataCommand, MachHeader64, Section64, SegmentCommand64,
        SymtabCommand,
    },
    read::macho::{MachHeader, Section as _, Segment},
};
use std::io;

/// Where the headers that must change are.
#[derive(Default)]
struct Positions {
    segment: usize,
    /// Each section's header, with its name as in assembly.
    sections: Vec<(usize, Vec<u8>)>,
    /// The fields that hold an offset past the segment.
    offsets: Vec<usize>,
}

fn find(object: &[u8]) -> object::Result<Positions> {
    let mut found = Positions::default();
    let mut commands = MachHeader64::<LE>::parse(object, 0)?.load_commands(LE, object, 0)?;
    while let Some(command) = commands.next()? {
        let mut fields = Vec::new();
        if let Some((segment, data)) = command.segment_64()? {
            found.segment = position_in(object, segment);
            for section in segment.sections(LE, data)? {
                found.sections.push((
                    position_in(object, section),
                    [section.segment_name(), section.name()].join(&b','),
                ));
                fields.push(&section.reloff);
            }
        }
        match command.cmd() {
            macho::LC_SYMTAB => fields.extend(
                command
                    .data()
                    .map(|it: &SymtabCommand<LE>| [&it.symoff, &it.stroff])?,
            ),
            macho::LC_DYSYMTAB => {
                fields.push(&command.data::<DysymtabCommand<LE>>()?.indirectsymoff)
            }
            macho::LC_DATA_IN_CODE | macho::LC_LINKER_OPTIMIZATION_HINT => {
                fields.push(&command.data::<LinkeditDataCommand<LE>>()?.dataoff);
            }
            _ => {}
        }
        found.offsets.extend(
            fields
                .into_iter()
                .filter(|it| it.get(LE) != 0)
                .map(|it| position_in(object, it)),
        );
    }
    Ok(found)
}

pub fn plan(mut object: Vec<u8>, sections: &[Section]) -> io::Result<Plan> {
    let positions = find(&object).map_err(unexpected)?;
    let segment: SegmentCommand64<LE> = *header_at(&mut object, positions.segment)?;
    let start = segment.fileoff.get(LE);
    let cut = start + segment.filesize.get(LE);
    let (mut end, mut offsets) = (cut, Vec::new());
    for section in sections {
        let found = positions
            .sections
            .iter()
            .find(|(_, name)| name == section.name.as_bytes());
        let header: &mut Section64<LE> =
            header_at(&mut object, found.ok_or(()).map_err(unexpected)?.0)?;
        // Sections without bytes have the highest addresses, so this is past the cut.
        let offset = start + header.addr.get(LE);
        header.offset.set(LE, fit_in_32_bits(offset)?);
        header.flags.set(LE, macho::S_REGULAR);
        offsets.push(offset);
        end = end.max(offset + section.size);
    }
    header_at::<SegmentCommand64<LE>>(&mut object, positions.segment)?
        .filesize
        .set(LE, end - start);
    let shift = (end - cut).next_multiple_of(align_of::<u64>() as u64);
    for position in positions.offsets {
        let field: &mut U32<LE> = header_at(&mut object, position)?;
        field.set(LE, fit_in_32_bits(u64::from(field.get(LE)) + shift)?);
    }
    let tail = object.split_off(cut as usize);
    Ok(Plan {
        head: object,
        offsets,
        tail: Some((cut + shift, tail)),
    })
}
