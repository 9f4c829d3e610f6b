//! Finds the parts of host files that hold device code.

use std::ops::Range;

use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectSection};

use crate::bytes::range;
use crate::elf::{check_tables, fault};
use crate::limits::Budget;
use crate::walk::Entry;
use crate::{Error, Result, bundle};

const LINKED_CUDA_SECTION: &[u8] = b".nv_fatb";
const UNLINKED_CUDA_SECTION: &[u8] = b"__nv_rel";
/// How the names of sections full of containers start. A PE file keeps only eight characters.
const CONTAINER_SECTIONS: [&[u8]; 8] = [
    LINKED_CUDA_SECTION,
    b"__nv_fatbin",
    UNLINKED_CUDA_SECTION,
    b".hip_fat",
    b"__hip_fatbin",
    b".llvm.of",
    b".lrodata.nv_fatbin",
    b".lrodata.hip_fatbin",
];

/// Whether to list the inputs of NVIDIA's device link, which stay in a file beside its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Only if the file has no linked code, as `cuobjdump` does.
    Loadable,
    All,
}

pub(crate) enum DeviceSection {
    /// Containers, one after another.
    Containers(Range<usize>),
    /// One image. The bundler gives each a section when it bundles into an object.
    Image(Entry),
}

pub(crate) fn device_sections(
    bytes: &[u8],
    scope: Scope,
    budget: &Budget,
) -> Result<Vec<DeviceSection>> {
    const LITTLE_ENDIAN: u8 = 1;
    if FileKind::parse(bytes) == Ok(FileKind::Elf64) && bytes[5] == LITTLE_ENDIAN {
        check_tables(bytes)?;
    }
    let file = object::File::parse(bytes).map_err(fault(0))?;
    let (mut found, mut unlinked, mut total) = (Vec::new(), Vec::new(), 0);
    let mut is_linked = false;
    for section in file.sections() {
        let Some((offset, size)) = section.file_range() else {
            continue;
        };
        let name = section.name_bytes().map_err(fault(offset))?;
        budget.metadata.spend(name.len() as u64)?;
        let id = name.strip_prefix(bundle::MAGIC);
        let holds_containers = CONTAINER_SECTIONS.iter().any(|s| name.starts_with(s));
        if !holds_containers && id.is_none_or(bundle::is_host_id) {
            continue;
        }
        let contents = range(bytes, offset, size, "the section of device code")?;
        total += contents.len();
        if total > bytes.len() {
            let message = format!("a section of {size} bytes overlaps another");
            return Err(Error::malformed(contents.start, message));
        }
        is_linked |= name.starts_with(LINKED_CUDA_SECTION);
        if scope == Scope::Loadable && name.starts_with(UNLINKED_CUDA_SECTION) {
            unlinked.push(DeviceSection::Containers(contents));
            continue;
        }
        found.push(match id {
            None => DeviceSection::Containers(contents),
            Some(id) => {
                let arch = budget.name::<Entry>(bundle::arch_of_id(id))?;
                DeviceSection::Image(Entry::new(contents, arch))
            }
        });
    }
    if !is_linked {
        found.extend(unlinked);
    }
    Ok(found)
}

/// The name and place of each member.
pub(crate) fn members(bytes: &[u8], budget: &Budget) -> Result<Vec<(String, Range<usize>)>> {
    let archive = ArchiveFile::parse(bytes).map_err(fault(0))?;
    if archive.is_thin() {
        let message = "a thin archive does not hold its members; read those instead";
        return Err(Error::malformed(0, message));
    }
    let (mut members, mut end) = (Vec::new(), 0);
    for member in archive.members() {
        let member = member.map_err(fault(end as u64))?;
        let (offset, size) = member.file_range();
        let contents = range(bytes, offset, size, "the archive's member")?;
        if contents.start < end {
            let message = format!("a member of {size} bytes overlaps the one before");
            return Err(Error::malformed(contents.start, message));
        }
        end = contents.end;
        members.push((budget.name::<Entry>(member.name())?, contents));
    }
    Ok(members)
}
