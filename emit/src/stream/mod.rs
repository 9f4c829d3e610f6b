//! Objects whose images go from file to file, and are never in memory.
//!
//! The images' sections are declared as holding no bytes, like `.bss`. LLVM then works out every
//! size, symbol and relocation, and writes nothing for them. What is left is to turn each into an
//! ordinary section whose bytes lie at the end of the file.

mod coff;
mod elf;
mod macho;

use rcir_dialect::{Contents, DeferredImage};
use rcir_support::{files, ir::AttributeExt, llvm::Triple};
use std::{
    fmt::Write as _,
    fs::File,
    io::{self, Read, Write},
};

/// The kernel copies a file in pieces of this size, and is fastest when they stay aligned.
const COPY_UNIT: u64 = 1 << 16;
/// A larger section gets `SHF_X86_64_LARGE`, so that lld puts it where it parts no code from its
/// data. A small one does not: mold 1 would keep it apart from clang's and nvcc's of the same name.
const LARGE: u64 = 1 << 20;

/// The images of an object, by section.
pub struct Layout<'c> {
    format: &'static str,
    /// What the host puts before a C name.
    symbol_prefix: &'static str,
    is_x86_64: bool,
    sections: Vec<Section<'c>>,
}

struct Section<'c> {
    name: &'c str,
    align: u64,
    size: u64,
    images: Vec<Placed<'c>>,
}

struct Placed<'c> {
    symbol: &'c str,
    offset: u64,
    contents: Contents<'c>,
}

/// An object that is cut in two, with the place in the file of each section that goes between.
struct Plan {
    head: Vec<u8>,
    offsets: Vec<u64>,
    tail: Option<(u64, Vec<u8>)>,
}

impl Plan {
    /// Puts the sections after the whole object, which `patch` tells of it.
    fn append(
        mut object: Vec<u8>,
        sections: &[Section],
        patch: impl Fn(&mut [u8], &Section, u64) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (mut end, mut offsets) = (object.len() as u64, Vec::new());
        for section in sections {
            let offset = end.next_multiple_of(if section.size > LARGE {
                COPY_UNIT
            } else {
                section.align
            });
            patch(&mut object, section, offset)?;
            offsets.push(offset);
            end = offset + section.size;
        }
        Ok(Self {
            head: object,
            offsets,
            tail: None,
        })
    }
}

/// For a defect in an object that LLVM has just written.
fn unexpected<E>(_: E) -> io::Error {
    io::Error::other("the object has no room for its images")
}

fn fit_in_32_bits(value: u64) -> io::Result<u32> {
    value
        .try_into()
        .map_err(|_| io::Error::other("an object of this format cannot hold 4 GiB"))
}

/// Where `part`, which was parsed out of `whole`, starts in it.
fn position_in<T>(whole: &[u8], part: &T) -> usize {
    std::ptr::from_ref(part).addr() - whole.as_ptr().addr()
}

fn header_at<T: object::Pod>(object: &mut [u8], position: usize) -> io::Result<&mut T> {
    object::from_bytes_mut(&mut object[position..])
        .map(|(header, _)| header)
        .map_err(unexpected)
}

impl<'c> Layout<'c> {
    pub fn new(triple: &Triple, images: Vec<DeferredImage<'c>>) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        for DeferredImage {
            global, contents, ..
        } in images
        {
            let text = |name: &str| {
                global
                    .attribute(name)
                    .and_then(AttributeExt::text)
                    .unwrap_or_default()
            };
            let (name, align) = (
                text("section"),
                global
                    .attribute("alignment")
                    .and_then(AttributeExt::integer)
                    .unwrap_or(1) as u64,
            );
            let index = sections
                .iter()
                .position(|section| section.name == name)
                .unwrap_or_else(|| {
                    sections.push(Section {
                        name,
                        align,
                        size: 0,
                        images: Vec::new(),
                    });
                    sections.len() - 1
                });
            let section = &mut sections[index];
            let offset = section.size.next_multiple_of(align);
            (section.size, section.align) = (offset + contents.size(), section.align.max(align));
            section.images.push(Placed {
                symbol: text("sym_name"),
                offset,
                contents,
            });
        }
        let has_underscore =
            triple.format == "macho" || (triple.format, triple.arch) == ("coff", "i386");
        Self {
            format: triple.format,
            symbol_prefix: if has_underscore { "_" } else { "" },
            is_x86_64: triple.arch == "x86_64",
            sections,
        }
    }

    /// The assembly that defines the images' symbols in sections without bytes.
    pub fn assembly(&self) -> String {
        let mut out = String::new();
        for Section {
            name,
            align,
            size,
            images,
        } in &self.sections
        {
            let is_large = self.is_x86_64 && (*size > LARGE || name.starts_with(".lrodata"));
            _ = match self.format {
                "elf" if is_large => writeln!(out, ".section {name},\"al\",@nobits"),
                "elf" => writeln!(out, ".section {name},\"a\",@nobits"),
                "coff" => writeln!(out, ".section {name},\"b\""),
                _ => writeln!(out, ".section {name},zerofill"),
            };
            _ = writeln!(out, ".balign {align}");
            let ends = images.iter().skip(1).map(|next| next.offset).chain([*size]);
            for (image, end) in images.iter().zip(ends) {
                let symbol = image.symbol.replace('\\', "\\\\").replace('"', "\\\"");
                _ = writeln!(
                    out,
                    "\"{}{symbol}\":\n.zero {}",
                    self.symbol_prefix,
                    end - image.offset
                );
            }
            out.push_str(".text\n");
        }
        out
    }

    /// Writes `object`, which LLVM made with [`Self::assembly`], and the images.
    pub fn write(self, object: Vec<u8>, out: &mut File) -> io::Result<()> {
        let plan = match self.format {
            _ if self.sections.is_empty() => return out.write_all(&object),
            "elf" => Plan::append(object, &self.sections, elf::patch)?,
            "coff" => Plan::append(object, &self.sections, coff::patch)?,
            _ => macho::plan(object, &self.sections)?,
        };
        let end = plan
            .offsets
            .iter()
            .zip(&self.sections)
            .map(|(offset, section)| offset + section.size)
            .max();
        if let Some(end) = end.filter(|&end| end > LARGE) {
            files::make_room(out, end);
        }
        let mut out = io::BufWriter::new(out);
        out.write_all(&plan.head)?;
        let mut position = plan.head.len() as u64;
        let mut pad_to = |out: &mut dyn Write, offset: u64, then: u64| {
            let padding = offset - std::mem::replace(&mut position, offset + then);
            io::copy(&mut io::repeat(0).take(padding), out)
        };
        let mut sections: Vec<_> = plan.offsets.iter().zip(&self.sections).collect();
        sections.sort_by_key(|(offset, section)| (**offset, section.size));
        for (offset, section) in sections {
            for image in &section.images {
                pad_to(&mut out, offset + image.offset, image.contents.size())?;
                image.contents.write_to(&mut out)?;
            }
        }
        if let Some((offset, tail)) = plan.tail {
            pad_to(&mut out, offset, 0)?;
            out.write_all(&tail)?;
        }
        out.flush()
    }
}
