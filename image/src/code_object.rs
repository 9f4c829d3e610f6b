//! AMDGPU code objects of version 3 and later (LLVM's `docs/AMDGPUUsage.rst`).

use std::collections::HashSet;

use object::LittleEndian as LE;
use object::elf::{SHF_WRITE, SHT_DYNSYM, SHT_NOBITS, SHT_SYMTAB, STB_LOCAL, STT_OBJECT};
use object::read::elf::SectionHeader;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::bundle::arch_of_id;
use crate::elf::{Elf, alignment, fault};
use crate::limits::Budget;
use crate::{Error, Image, Initial, Kernel, Kind, Param, Result, Scalar, Space, Variable};

const NT_AMDGPU_METADATA: u32 = 32;
const MAX_METADATA_DEPTH: usize = 32;
/// Clang splits managed variable `v` into a pointer `v` and its initial value, `v.managed`.
const MANAGED_SUFFIX: &[u8] = b".managed";

#[derive(Deserialize)]
struct Metadata<'a, Kernels> {
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Kernels,
    /// Absent from version 3.
    #[serde(rename = "amdhsa.target", default)]
    target: &'a str,
}

#[derive(Deserialize)]
struct KernelMetadata<'a> {
    #[serde(rename = ".name")]
    name: &'a str,
    #[serde(rename = ".args", default, borrow)]
    args: Vec<ArgMetadata<'a>>,
}

#[derive(Deserialize)]
struct ArgMetadata<'a> {
    #[serde(rename = ".offset")]
    offset: u32,
    #[serde(rename = ".size")]
    size: u32,
    #[serde(rename = ".value_kind")]
    value_kind: &'a str,
}

/// The metadata notes: one for each object that was linked in.
fn metadata<'a, Kernels: Deserialize<'a> + Default>(
    elf: &Elf<'a>,
    budget: &Budget,
) -> Result<Vec<Metadata<'a, Kernels>>> {
    let mut found = Vec::new();
    for section in elf.sections.iter() {
        let offset = section.sh_offset(LE);
        let Some(notes) = section.notes(LE, elf.bytes).map_err(fault(offset))? else {
            continue;
        };
        budget.metadata.spend(section.sh_size(LE))?;
        for note in notes {
            let note = note.map_err(fault(offset))?;
            if note.name() == b"AMDGPU" && note.n_type(LE) == NT_AMDGPU_METADATA {
                let mut reader = rmp_serde::Deserializer::from_read_ref(note.desc());
                reader.set_max_depth(MAX_METADATA_DEPTH);
                found.push(Metadata::deserialize(&mut reader).map_err(|error| {
                    Error::malformed(offset as usize, format!("bad AMDGPU metadata: {error}"))
                })?);
            }
        }
    }
    if found.is_empty() {
        let message = "the code object has no metadata note of version 3 or later";
        return Err(Error::malformed(0, message));
    }
    Ok(found)
}

impl<Kernels> Metadata<'_, Kernels> {
    fn arch(&self) -> String {
        String::from_utf8_lossy(arch_of_id(self.target.as_bytes())).into_owned()
    }
}

/// The target id, such as `gfx90a:xnack+`.
pub(crate) fn arch(bytes: &[u8]) -> Result<String> {
    let notes = metadata::<IgnoredAny>(&Elf::parse(bytes)?, &Budget::new(bytes.len()))?;
    let message = "the code object does not name its target, as those of version 4 and later do";
    let arch = Some(notes[0].arch()).filter(|arch| !arch.is_empty());
    arch.ok_or_else(|| Error::malformed(0, message))
}

pub(crate) fn read(bytes: &[u8], budget: &Budget) -> Result<Image> {
    let elf = Elf::parse(bytes)?;
    let notes = metadata::<Vec<KernelMetadata>>(&elf, budget)?;
    let mut image = Image::new(Kind::CodeObject, notes[0].arch(), bytes.len());
    image.relocatable = elf.is_relocatable();
    for kernel in notes.iter().flat_map(|note| &note.kernels) {
        budget.items::<Param>(kernel.args.len())?;
        let explicit = (kernel.args.iter()).filter(|arg| !arg.value_kind.starts_with("hidden_"));
        let params = explicit.map(|arg| Param {
            offset: arg.offset.into(),
            size: arg.size.into(),
            align: None,
            ty: (arg.value_kind == "global_buffer" && arg.size == 8).then_some(Scalar::Pointer),
        });
        image.kernels.push(Kernel {
            name: budget.name::<Kernel>(kernel.name.as_bytes())?,
            params: params.collect(),
            param_base: 0,
        });
    }
    image.variables = variables(&elf, budget)?;
    Ok(image)
}

/// The variables that the loader can find by name.
fn variables(elf: &Elf, budget: &Budget) -> Result<Vec<Variable>> {
    let symbols = match elf.is_relocatable() {
        true => elf.symbols(SHT_SYMTAB)?,
        false => elf.symbols(SHT_DYNSYM)?,
    };
    let mut objects = Vec::new();
    for (index, symbol) in symbols.table.enumerate() {
        if symbol.st_type() == STT_OBJECT
            && symbol.st_bind() != STB_LOCAL
            && let Some(section) = symbols.section(index, symbol)?
        {
            let name = symbols.name(symbol, budget)?;
            // Kernel descriptors and clang's marker of a translation unit are not the program's.
            if !name.ends_with(b".kd") && !name.starts_with(b"__hip_cuid_") {
                objects.push((name, symbol, section));
            }
        }
    }
    // The table is in hash order.
    objects.sort_by_key(|&(_, symbol, section)| (section.0, symbol.st_value.get(LE)));
    let managed: HashSet<_> = (objects.iter())
        .filter_map(|(name, ..)| name.strip_suffix(MANAGED_SUFFIX))
        .collect();
    let patched_places = match managed.is_empty() {
        true => Vec::new(),
        false => elf.patched_places(budget)?,
    };
    let mut variables = Vec::new();
    for (name, symbol, index) in objects {
        let section = elf.section(index)?;
        let is_writable = section.sh_flags(LE) & u64::from(SHF_WRITE) != 0;
        let (name, space) = match name.strip_suffix(MANAGED_SUFFIX) {
            Some(name) => (name, Space::Managed),
            None if managed.contains(name) => continue,
            None if is_writable => (name, Space::Device),
            None => (name, Space::Constant),
        };
        variables.push(Variable {
            name: budget.name::<Variable>(name)?,
            size: symbol.st_size.get(LE),
            space,
            align: alignment(symbol, section),
            ty: None,
            initial: match (space, section.sh_type(LE)) {
                (Space::Managed, SHT_NOBITS) => Initial::of(b""),
                (Space::Managed, _) => elf.initial(symbol, index, &patched_places, budget)?,
                _ => Initial::Unknown,
            },
        });
    }
    Ok(variables)
}
