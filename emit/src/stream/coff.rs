//! Giving bytes to a section of a COFF object.

use super::{Section, fit_in_32_bits, header_at, position_in, unexpected};
use object::{
    FileKind, LittleEndian as LE,
    pe::{self, ImageSectionHeader},
    read::coff::CoffHeader,
};
use std::io;

fn find<H: CoffHeader>(object: &[u8], name: &str) -> io::Result<usize> {
    let mut offset = 0;
    let file = H::parse(object, &mut offset).map_err(unexpected)?;
    let strings = file.symbols(object).map_err(unexpected)?.strings();
    let found = file
        .sections(object, offset)
        .map_err(unexpected)?
        .section_by_name(strings, name.as_bytes());
    found
        .map(|(_, header)| position_in(object, header))
        .ok_or(())
        .map_err(unexpected)
}

pub fn patch(object: &mut [u8], section: &Section, offset: u64) -> io::Result<()> {
    fit_in_32_bits(offset + section.size)?;
    let position = match FileKind::parse(&*object).map_err(unexpected)? {
        FileKind::CoffBig => find::<pe::AnonObjectHeaderBigobj>(object, section.name)?,
        _ => find::<pe::ImageFileHeader>(object, section.name)?,
    };
    let header: &mut ImageSectionHeader = header_at(object, position)?;
    let alignment = header.characteristics.get(LE) & pe::IMAGE_SCN_ALIGN_MASK;
    header.characteristics.set(
        LE,
        alignment | pe::IMAGE_SCN_CNT_INITIALIZED_DATA | pe::IMAGE_SCN_MEM_READ,
    );
    header.pointer_to_raw_data.set(LE, offset as u32);
    Ok(())
}
