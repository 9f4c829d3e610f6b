//! Giving bytes to a section of an ELF object.

use super::{Section, fit_in_32_bits, header_at, position_in, unexpected};
use object::{
    Endianness, FileKind,
    elf::{self, FileHeader32, FileHeader64},
    read::elf::{FileHeader, SectionHeader},
};
use std::io;

/// What LLVM gives to the sections whose names start with `.llvm.offloading`.
const SHT_LLVM_OFFLOADING: u32 = 0x6fff_4c0b;

fn find<H: FileHeader<Endian = Endianness>>(
    object: &[u8],
    name: &str,
) -> io::Result<(usize, Endianness)> {
    let file = H::parse(object).map_err(unexpected)?;
    let endian = file.endian().map_err(unexpected)?;
    let found = file
        .sections(endian, object)
        .map_err(unexpected)?
        .section_by_name(endian, name.as_bytes());
    let (_, header) = found
        .filter(|(_, it)| it.sh_type(endian) == elf::SHT_NOBITS)
        .ok_or(())
        .map_err(unexpected)?;
    Ok((position_in(object, header), endian))
}

pub fn patch(object: &mut [u8], section: &Section, offset: u64) -> io::Result<()> {
    let kind = if section.name.starts_with(".llvm.offloading") {
        SHT_LLVM_OFFLOADING
    } else {
        elf::SHT_PROGBITS
    };
    if FileKind::parse(&*object).map_err(unexpected)? == FileKind::Elf32 {
        let (position, endian) = find::<FileHeader32<_>>(object, section.name)?;
        let header: &mut elf::SectionHeader32<_> = header_at(object, position)?;
        fit_in_32_bits(offset + section.size)?;
        header.sh_type.set(endian, kind);
        header.sh_offset.set(endian, offset as u32);
    } else {
        let (position, endian) = find::<FileHeader64<_>>(object, section.name)?;
        let header: &mut elf::SectionHeader64<_> = header_at(object, position)?;
        header.sh_type.set(endian, kind);
        header.sh_offset.set(endian, offset);
    }
    Ok(())
}
