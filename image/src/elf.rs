//! What cubins and code objects share: both are 64-bit little-endian ELF files.

use std::ops::Range;

use object::elf::{self, FileHeader64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, SymbolTable};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex};

use crate::bytes::{range, until_nul};
use crate::limits::Budget;
use crate::{Error, Initial, Result};

pub(crate) type Section = SectionHeader64<LE>;
pub(crate) type Symbol = Sym64<LE>;

/// `e_machine`, if `bytes` start like an ELF file.
pub(crate) fn machine(bytes: &[u8]) -> Option<u16> {
    let field = bytes.get(18..)?.first_chunk()?;
    let is_elf = bytes.starts_with(&elf::ELFMAG);
    is_elf.then(|| u16::from_le_bytes(*field))
}

/// Turns one of the `object` crate's errors into ours.
pub(crate) fn fault(offset: u64) -> impl Fn(object::Error) -> Error {
    move |error| {
        let mut message = error.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        Error::malformed(offset as usize, message)
    }
}

/// Fails if the file ends before its tables of sections and segments, which tools put last.
pub(crate) fn check_tables(bytes: &[u8]) -> Result<()> {
    range(
        bytes,
        0,
        size_of::<FileHeader64<LE>>() as u64,
        "the ELF header",
    )?;
    let header = FileHeader64::<LE>::parse(bytes).map_err(fault(0))?;
    let (sections, segments) = (header.e_shoff(LE), header.e_phoff(LE));
    let what = "the ELF section table";
    let entry_size = u64::from(header.e_shentsize(LE));
    // The first entry holds the counts when they are too large for the header.
    range(bytes, sections, entry_size, what)?;
    let count = header.shnum(LE, bytes).map_err(fault(sections))? as u64;
    range(bytes, sections, count.saturating_mul(entry_size), what)?;
    let count = header.phnum(LE, bytes).map_err(fault(segments))? as u64;
    let size = count.saturating_mul(header.e_phentsize(LE).into());
    range(bytes, segments, size, "the ELF segment table").map(drop)
}

pub(crate) struct Elf<'a> {
    pub bytes: &'a [u8],
    pub header: &'a FileHeader64<LE>,
    pub sections: SectionTable<'a, FileHeader64<LE>>,
    section_names: &'a [u8],
    /// The part of `bytes` that does not hold the file's.
    gap: Range<usize>,
}

impl<'a> Elf<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::parse_around(bytes, 0..0)
    }

    /// As [`Self::parse`], but to ask for a section that reaches into `gap` is an error.
    pub fn parse_around(bytes: &'a [u8], gap: Range<usize>) -> Result<Self> {
        check_tables(bytes)?;
        let header = FileHeader64::<LE>::parse(bytes).map_err(fault(0))?;
        let fault = fault(header.e_shoff(LE));
        let mut elf = Self {
            bytes,
            header,
            sections: header.sections(LE, bytes).map_err(&fault)?,
            section_names: b"",
            gap,
        };
        let names = header.section_strings_index(LE, bytes).map_err(&fault)?;
        elf.section_names = elf.data(elf.section(names)?)?;
        Ok(elf)
    }

    pub fn is_relocatable(&self) -> bool {
        self.header.e_type(LE) == elf::ET_REL
    }

    pub fn section(&self, index: SectionIndex) -> Result<&'a Section> {
        self.sections.section(index).map_err(|_| {
            let message = format!("there is no ELF section number {}", index.0);
            Error::malformed(self.header.e_shoff(LE) as usize, message)
        })
    }

    pub fn range(&self, section: &Section) -> Result<Range<usize>> {
        let (offset, size) = (section.sh_offset(LE), section.sh_size(LE));
        let range = range(self.bytes, offset, size, "an ELF section")?;
        match range.start.max(self.gap.start) < range.end.min(self.gap.end) {
            true => Err(Error::malformed(range.start, "the section was not kept")),
            false => Ok(range),
        }
    }

    pub fn data(&self, section: &Section) -> Result<&'a [u8]> {
        Ok(&self.bytes[self.range(section)?])
    }

    /// If the section's name starts with `prefix`, all that follows that in the table of names.
    /// The end of the name is not looked for, so the cost does not depend on it.
    pub fn after_name_prefix(&self, section: &Section, prefix: &[u8]) -> Option<&'a [u8]> {
        let name = self.section_names.get(section.sh_name(LE) as usize..)?;
        name.strip_prefix(prefix)
    }

    /// The contents of the first section whose name starts with `prefix`.
    pub fn data_by_name(&self, prefix: &[u8]) -> Result<Option<&'a [u8]>> {
        let mut sections = self.sections.iter();
        let found = sections.find(|section| self.after_name_prefix(section, prefix).is_some());
        found.map(|section| self.data(section)).transpose()
    }

    /// The first symbol table of type `sh_type`; an empty one if there is none.
    pub fn symbols(&self, sh_type: u32) -> Result<Symbols<'a>> {
        let is_read =
            |section: &&Section| [sh_type, elf::SHT_SYMTAB_SHNDX].contains(&section.sh_type(LE));
        for section in self.sections.iter().filter(is_read) {
            self.range(section)?;
        }
        let table = self.sections.symbols(LE, self.bytes, sh_type);
        let table = table.map_err(fault(self.header.e_shoff(LE)))?;
        if table.is_empty() {
            return Ok(Symbols::default());
        }
        Ok(Symbols {
            offset: self.section(table.section())?.sh_offset(LE),
            names: self.data(self.section(table.string_section())?)?,
            table,
        })
    }

    /// The places that the loader or linker patches, in order: pairs of a section and an offset
    /// in it, or of section 0 and an address.
    pub fn patched_places(&self, budget: &Budget) -> Result<Vec<(u32, u64)>> {
        let mut places = Vec::new();
        for section in self.sections.iter() {
            let entry_size = match section.sh_type(LE) {
                elf::SHT_REL => size_of::<elf::Rel64<LE>>(),
                elf::SHT_RELA => size_of::<elf::Rela64<LE>>(),
                _ => continue,
            };
            let entries = self.data(section)?.chunks_exact(entry_size);
            budget.items::<(u32, u64)>(entries.len())?;
            let offsets = entries.filter_map(|entry| entry.first_chunk());
            places.extend(offsets.map(|at| (section.sh_info(LE), u64::from_le_bytes(*at))));
        }
        places.sort_unstable();
        Ok(places)
    }

    /// The initial value of `symbol`, which lies in a section that has contents.
    pub fn initial(
        &self,
        symbol: &Symbol,
        index: SectionIndex,
        patched_places: &[(u32, u64)],
        budget: &Budget,
    ) -> Result<Initial> {
        let (start, size) = (symbol.st_value.get(LE), symbol.st_size.get(LE));
        let is_patched = |section| {
            let next = patched_places.partition_point(|&place| place < (section, start));
            let end = (section, start.saturating_add(size));
            patched_places.get(next).is_some_and(|&place| place < end)
        };
        if is_patched(0) || is_patched(index.0 as u32) {
            return Ok(Initial::Unknown);
        }
        let section = self.section(index)?;
        let contents = self.range(section)?;
        let offset = start.wrapping_sub(section.sh_addr(LE));
        let data = &self.bytes[contents.clone()];
        let value = range(data, offset, size, "a variable's initial value")
            .map_err(|error| error.shifted(contents.start))?;
        budget.metadata.spend(size)?;
        Ok(Initial::of(&data[value]))
    }
}

#[derive(Default)]
pub(crate) struct Symbols<'a> {
    pub table: SymbolTable<'a, FileHeader64<LE>>,
    names: &'a [u8],
    offset: u64,
}

impl<'a> Symbols<'a> {
    /// The symbol's name. Many symbols can share one long name, so each pays for the search.
    pub fn name(&self, symbol: &Symbol, budget: &Budget) -> Result<&'a [u8]> {
        let start = symbol.st_name.get(LE);
        let name = self.names.get(start as usize..).ok_or_else(|| {
            let message = format!("a symbol's name starts at {start}, past the string table");
            Error::malformed(self.offset as usize, message)
        })?;
        let name = until_nul(name);
        budget.metadata.spend(name.len() as u64)?;
        Ok(name)
    }

    /// The section that defines the symbol, if one does.
    pub fn section(&self, index: SymbolIndex, symbol: &Symbol) -> Result<Option<SectionIndex>> {
        let section = self.table.symbol_section(LE, symbol, index);
        section.map_err(fault(self.offset))
    }
}

/// The largest alignment that the symbol's place and size allow.
pub(crate) fn alignment(symbol: &Symbol, section: &Section) -> u64 {
    let bits = symbol.st_value.get(LE) | symbol.st_size.get(LE) | section.sh_addralign(LE).max(1);
    1 << bits.trailing_zeros()
}
