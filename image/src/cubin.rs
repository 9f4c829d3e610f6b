//! NVIDIA's machine code. The format is unpublished: this follows `ptxas` and `cuobjdump -elf`.

use std::collections::HashMap;

use object::LittleEndian as LE;
use object::elf::{SHT_NOBITS, SHT_SYMTAB, STT_FUNC, STT_OBJECT};
use object::read::elf::{FileHeader, SectionHeader};

use crate::bytes::{Header, slice, until_nul};
use crate::elf::{Elf, Section, alignment};
use crate::fatbin::Sm;
use crate::limits::Budget;
use crate::{Error, Image, Initial, Kernel, Kind, Param, Result, Space, Variable};

const SHT_CUDA_INFO: u32 = 0x7000_0000;
/// `.nv.global` before linking, which makes it `SHT_NOBITS`.
const SHT_CUDA_GLOBAL: u32 = 0x7000_0007;
const STT_CUDA_TEXTURE: u8 = 10;
const STT_CUDA_SURFACE: u8 = 12;
/// A variable before linking, which makes it `STT_OBJECT`.
const STT_CUDA_OBJECT: u8 = 13;
const STO_CUDA_MANAGED: u8 = 0x04;
const STO_CUDA_ENTRY: u8 = 0x10;

/// The format of a record whose 16-bit field is the length of a payload, not the value itself.
const FORMAT_SIZED: u8 = 4;
const INFO_PARAM_CBANK: u8 = 0x0a;
const INFO_KPARAM: u8 = 0x17;
const INFO_KPARAM_V2: u8 = 0x45;
const COMPAT_ACCELERATOR_TARGET: u8 = 0x09;

pub(crate) struct CubinHeader<'a> {
    pub sm: Sm,
    pub abi_version: u8,
    /// `.nv.compat`, which says what the code needs of a GPU.
    pub compat: Option<&'a [u8]>,
}

pub(crate) fn header(bytes: &[u8]) -> Result<CubinHeader<'_>> {
    header_of(&Elf::parse(bytes)?)
}

fn header_of<'a>(elf: &Elf<'a>) -> Result<CubinHeader<'a>> {
    let (flags, abi_version) = (elf.header.e_flags(LE), elf.header.e_ident.abi_version);
    // The masks are `EF_CUDA_*` in LLVM's `BinaryFormat/ELF.h`.
    let (number, mut is_specific) = match abi_version {
        ..8 => (flags & 0xff, flags & 0x800 != 0),
        8.. => ((flags >> 8) & 0xff, flags & 0x8 != 0),
    };
    let compat = elf.data_by_name(b".nv.compat\0")?;
    visit_records(compat.unwrap_or_default(), |attribute, value| {
        is_specific |= attribute == COMPAT_ACCELERATOR_TARGET && value.first() == Some(&1);
        Ok(())
    })?;
    // Only the recorded command line tells sm_100f from sm_100.
    let tool_info = elf.data_by_name(b".note.nv.tkinfo\0")?.unwrap_or_default();
    let family_option = format!("-arch sm_{number}f");
    let is_family = memchr::memmem::find(tool_info, family_option.as_bytes()).is_some();
    let suffix = is_specific.then_some('a').or(is_family.then_some('f'));
    Ok(CubinHeader {
        sm: Sm { number, suffix },
        abi_version,
        compat,
    })
}

pub(crate) fn read(elf: &Elf, budget: &Budget) -> Result<Image> {
    let bytes = elf.bytes;
    let mut image = Image::new(Kind::Cubin, header_of(elf)?.sm.to_string(), bytes.len());
    image.relocatable = elf.is_relocatable();
    let infos = function_infos(elf, budget)?;
    let symbols = elf.symbols(SHT_SYMTAB)?;
    let mut patched_places = None;
    for (index, symbol) in symbols.table.enumerate() {
        let mut variable = Variable {
            name: String::new(),
            size: 0,
            space: Space::Texture,
            align: 1,
            ty: None,
            initial: Initial::Unknown,
        };
        match (symbol.st_type(), symbols.section(index, symbol)?) {
            (STT_FUNC, Some(_)) if symbol.st_other & STO_CUDA_ENTRY != 0 => {
                let name = symbols.name(symbol, budget)?;
                let mut kernel = Kernel {
                    name: budget.name::<Kernel>(name)?,
                    params: Vec::new(),
                    param_base: 0,
                };
                if let Some(info) = infos.get(name) {
                    let range = elf.range(info)?;
                    budget.metadata.spend(range.len() as u64)?;
                    read_params(&bytes[range.clone()], &mut kernel)
                        .map_err(|error| error.shifted(range.start))?;
                }
                image.kernels.push(kernel);
                continue;
            }
            (STT_OBJECT | STT_CUDA_OBJECT, Some(index)) => {
                let section = elf.section(index)?;
                let Some(space) = space_of(elf, section) else {
                    continue;
                };
                variable.size = symbol.st_size.get(LE);
                variable.align = alignment(symbol, section);
                variable.space = space;
                if symbol.st_other & STO_CUDA_MANAGED != 0 {
                    let places = match &mut patched_places {
                        Some(places) => places,
                        none => none.insert(elf.patched_places(budget)?),
                    };
                    variable.space = Space::Managed;
                    variable.initial = match section.sh_type(LE) {
                        SHT_NOBITS | SHT_CUDA_GLOBAL => Initial::of(b""),
                        _ => elf.initial(symbol, index, places, budget)?,
                    };
                }
            }
            (STT_CUDA_TEXTURE, _) => variable.space = Space::Texture,
            (STT_CUDA_SURFACE, _) => variable.space = Space::Surface,
            _ => continue,
        }
        variable.name = budget.name::<Variable>(symbols.name(symbol, budget)?)?;
        image.variables.push(variable);
    }
    Ok(image)
}

/// The space of a section that holds the program's variables. Shared memory is out of the host's
/// reach, and the other constant banks belong to the compiler.
fn space_of(elf: &Elf, section: &Section) -> Option<Space> {
    let is = |prefix: &[u8]| elf.after_name_prefix(section, prefix).is_some();
    let constant = || is(b".nv.constant3").then_some(Space::Constant);
    is(b".nv.global").then_some(Space::Device).or_else(constant)
}

/// Each function's `.nv.info.NAME` section, by name.
fn function_infos<'a>(elf: &Elf<'a>, budget: &Budget) -> Result<HashMap<&'a [u8], &'a Section>> {
    let is_info = |section: &&Section| section.sh_type(LE) == SHT_CUDA_INFO;
    let mut infos = HashMap::with_capacity(elf.sections.len() / 3);
    for section in elf.sections.iter().filter(is_info) {
        if let Some(name) = elf.after_name_prefix(section, b".nv.info.").map(until_nul) {
            budget.metadata.spend(name.len() as u64)?;
            infos.insert(name, section);
        }
    }
    Ok(infos)
}

/// Calls `visit` with the attribute and the value of each record.
fn visit_records(records: &[u8], mut visit: impl FnMut(u8, &[u8]) -> Result<()>) -> Result<()> {
    let what = "a cubin's attribute";
    let mut at = 0;
    while at < records.len() {
        let field = Header::<4>::at(records, at as u64, what)?.u16(2);
        let (start, len) = match records[at] {
            FORMAT_SIZED => (at + 4, usize::from(field)),
            _ => (at + 2, 2),
        };
        let value = slice(records, start as u64, len as u64, what)?;
        visit(records[at + 1], value).map_err(|error| error.shifted(start))?;
        at = start + len;
    }
    Ok(())
}

fn read_params(records: &[u8], kernel: &mut Kernel) -> Result<()> {
    let mut params = Vec::new();
    visit_records(records, |attribute, value| {
        match attribute {
            INFO_PARAM_CBANK => {
                let record = Header::<8>::at(value, 0, "a kernel's parameter bank")?;
                kernel.param_base = record.u16(4).into();
            }
            INFO_KPARAM | INFO_KPARAM_V2 => {
                let record = Header::<12>::at(value, 0, "a kernel's parameter")?;
                let size = match attribute {
                    INFO_KPARAM => record.u32(8) >> 18,
                    _ => record.u16(8).into(),
                };
                params.push((record.u16(4), record.u16(6), size));
            }
            _ => {}
        }
        Ok(())
    })?;
    params.sort_unstable();
    kernel.params.reserve_exact(params.len());
    for (expected, (ordinal, offset, size)) in params.into_iter().enumerate() {
        if usize::from(ordinal) != expected {
            let name = kernel.name.escape_debug();
            let message = format!("kernel '{name}' has parameter {ordinal} in place of {expected}");
            return Err(Error::malformed(0, message));
        }
        kernel.params.push(Param {
            offset: offset.into(),
            size: size.into(),
            align: None,
            ty: None,
        });
    }
    Ok(())
}
