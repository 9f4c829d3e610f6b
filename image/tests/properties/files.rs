//! Random programs, and minimal files of each format that describe them.

use std::fmt::Write;

use fastrand::Rng;
use rcir_image::{Image, Initial, Space};
use serde_json::json;

/// The facts that every format states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// Names, and each parameter's offset and size.
    pub kernels: Vec<(String, Vec<(u64, u64)>)>,
    /// Names, sizes and, for managed variables, initial values.
    pub variables: Vec<(String, u64, Option<Vec<u8>>)>,
}

impl Contents {
    pub fn random(rng: &mut Rng, kernel_count: usize) -> Self {
        let kernels = (0..kernel_count).map(|index| {
            let mut end = 0u64;
            let params = (0..rng.usize(..5)).map(|_| {
                let align = 1 << rng.u32(..5);
                let (offset, size) = (end.next_multiple_of(align), align * rng.u64(1..4));
                end = offset + size;
                (offset, size)
            });
            (format!("kernel{index}"), params.collect())
        });
        let kernels = kernels.collect();
        let variables = (0..rng.usize(..4)).map(|index| {
            let size = rng.u64(1..20);
            let initial = (rng.bool()).then(|| (0..size).map(|_| rng.u8(1..)).collect());
            (format!("variable{index}"), size, initial)
        });
        let variables = variables.collect();
        Self { kernels, variables }
    }

    pub fn of(image: &Image) -> Self {
        let kernels = image.kernels.iter().map(|kernel| {
            let params = kernel.params.iter().map(|param| (param.offset, param.size));
            (kernel.name.clone(), params.collect())
        });
        let variables = image.variables.iter().map(|variable| {
            let initial = match (variable.space, &variable.initial) {
                (Space::Managed, Initial::Bytes(bytes)) => Some(bytes.clone()),
                _ => None,
            };
            (variable.name.clone(), variable.size, initial)
        });
        Self {
            kernels: kernels.collect(),
            variables: variables.collect(),
        }
    }

    pub fn ptx(&self, arch: &str) -> Vec<u8> {
        let mut text = format!("// {{\r\n.version 8.0\n.target {arch}\n.address_size 64\n");
        for (name, size, initial) in &self.variables {
            text += &match initial {
                None => format!(".global .b8 {name}[{size}];\n"),
                Some(bytes) => {
                    let list = format!("{bytes:?}").replace('[', "{").replace(']', "}");
                    format!(".global .attribute(.managed) .b8 {name}[] = {list};\n")
                }
            };
        }
        for (name, params) in &self.kernels {
            let params = params.iter().map(|(offset, size)| {
                let align = 1 << (offset | size | 16).trailing_zeros();
                format!(".param .align {align} .b8 at{offset}[{size}]")
            });
            let params = params.collect::<Vec<_>>().join(", ");
            let body = "{ .pragma \"}\"; /* } */ { ret; } // }\n}";
            writeln!(text, ".visible .entry {name}({params}) {body}").unwrap();
        }
        text.into_bytes()
    }

    pub fn cubin(&self, sm: u32) -> Vec<u8> {
        self.padded_cubin(sm, 0, 0)
    }

    /// With so many bytes of other code before its metadata, and after it.
    pub fn padded_cubin(&self, sm: u32, before: usize, after: usize) -> Vec<u8> {
        let mut elf = Elf {
            after,
            ..Elf::default()
        };
        elf.file.resize(64 + before, 0);
        for (name, params) in &self.kernels {
            let mut info = Vec::new();
            for (ordinal, &(offset, size)) in params.iter().enumerate().rev() {
                let place = ordinal as u32 | (offset as u32) << 16;
                let record = [0x000c_1704, 0, place, (size as u32) << 18];
                info.extend(record.map(u32::to_le_bytes).as_flattened());
            }
            elf.section(&format!(".nv.info.{name}"), 0x7000_0000, &info);
            let text = elf.section(&format!(".text.{name}"), 1, &[0; 16]);
            elf.symbol(name, 0x12, 0x10, text, 16);
        }
        for (name, size, initial) in &self.variables {
            let (data, other) = match initial {
                Some(bytes) => (elf.section(".nv.global.init", 1, bytes), 4),
                None => (elf.section(".nv.global", 8, &[]), 0),
            };
            elf.symbol(name, 0x11, other, data, *size);
        }
        elf.finish(190, sm << 8, 2)
    }

    pub fn code_object(&self, arch: &str) -> Vec<u8> {
        let arg =
            |offset, size, kind| json!({".offset": offset, ".size": size, ".value_kind": kind});
        let kernels = self.kernels.iter().map(|(name, params)| {
            let args = params.iter().map(|&(at, size)| arg(at, size, "by_value"));
            let args: Vec<_> = args.chain([arg(512, 8, "hidden_none")]).collect();
            json!({".name": name, ".args": args})
        });
        let metadata = json!({
            "amdhsa.kernels": kernels.collect::<Vec<_>>(),
            "amdhsa.target": format!("amdgcn-amd-amdhsa--{arch}"),
        });
        let metadata = rmp_serde::to_vec(&metadata).unwrap();
        let header = [7, metadata.len() as u32, 32].map(u32::to_le_bytes);
        let mut note = [header.as_flattened(), b"AMDGPU\0\0", &metadata].concat();
        note.resize(note.len().next_multiple_of(4), 0);
        let mut elf = Elf::default();
        elf.section(".note", 7, &note);
        for (name, size, initial) in &self.variables {
            let data = elf.section(".data", 1, initial.as_deref().unwrap_or_default());
            if initial.is_some() {
                elf.symbol(&format!("{name}.managed"), 0x11, 0, data, *size);
            }
            elf.symbol(name, 0x11, 0, data, initial.as_ref().map_or(*size, |_| 8));
        }
        elf.finish(224, 0, 11)
    }
}

pub fn offload_binary(payload: &[u8]) -> Vec<u8> {
    let size = payload.len() as u64;
    let fields = [0x1_ad10_ff10, 72 + size, 32, 40, 0, 0, 0, 72, size];
    [fields.map(u64::to_le_bytes).as_flattened(), payload].concat()
}

pub fn host_object(sections: &[(&str, &[u8])]) -> Vec<u8> {
    let mut elf = Elf::default();
    for (name, contents) in sections {
        elf.section(name, 1, contents);
    }
    elf.finish(62, 0, 2)
}

pub fn archive(name: &str, contents: &[u8]) -> Vec<u8> {
    let (name, size) = (format!("{name}/"), contents.len());
    let header = format!("!<arch>\n{name:<16}{:<32}{size:<10}`\n", "");
    [header.as_bytes(), contents].concat()
}

/// Always numbers its sections in the extended way, so any count works.
struct Elf {
    file: Vec<u8>,
    sections: Vec<u8>,
    symbols: Vec<u8>,
    symbol_sections: Vec<u8>,
    names: Vec<u8>,
    /// The padding before the section table.
    after: usize,
}

impl Default for Elf {
    fn default() -> Self {
        Self {
            file: vec![0; 64],
            sections: vec![0; 64],
            symbols: vec![0; 24],
            symbol_sections: vec![0; 4],
            names: vec![0],
            after: 0,
        }
    }
}

impl Elf {
    fn name(&mut self, name: &str) -> u64 {
        let offset = self.names.len();
        self.names.extend(name.bytes().chain([0]));
        offset as u64
    }

    fn section(&mut self, name: &str, ty: u64, contents: &[u8]) -> u64 {
        let name = self.name(name);
        self.linked_section(name, ty, contents, 0)
    }

    fn linked_section(&mut self, name: u64, ty: u64, contents: &[u8], link: u64) -> u64 {
        let (offset, size) = (self.file.len() as u64, contents.len() as u64);
        let header = [name | ty << 32, 3, 0, offset, size, link, 4, 0];
        self.sections
            .extend(header.map(u64::to_le_bytes).as_flattened());
        self.file.extend(contents);
        self.file.resize(self.file.len().next_multiple_of(8), 0);
        self.sections.len() as u64 / 64 - 1
    }

    fn symbol(&mut self, name: &str, info: u64, other: u64, section: u64, size: u64) {
        let symbol = [
            self.name(name) | info << 32 | other << 40 | 0xffff << 48,
            0,
            size,
        ];
        self.symbols
            .extend(symbol.map(u64::to_le_bytes).as_flattened());
        self.symbol_sections.extend((section as u32).to_le_bytes());
    }

    fn finish(mut self, machine: u64, flags: u32, symbol_table_type: u64) -> Vec<u8> {
        let names = self.linked_section(0, 3, &self.names.clone(), 0);
        let symbols = self.linked_section(0, symbol_table_type, &self.symbols.clone(), names);
        let count = 1 + self.linked_section(0, 18, &self.symbol_sections.clone(), symbols);
        self.sections[32..48].copy_from_slice([count, names].map(u64::to_le_bytes).as_flattened());
        self.file.resize(self.file.len() + self.after, 0);
        let (ident, abi_version) = (u64::from_le_bytes(*b"\x7fELF\x02\x01\x01\0"), 8);
        let kind = 2 | machine << 16 | 1 << 32;
        let (table, sizes) = (self.file.len() as u64, 64 << 16 | 0xffff << 48);
        let flags = u64::from(flags) | 64 << 32;
        let header = [ident, abi_version, kind, 0, 0, table, flags, sizes];
        self.file[..64].copy_from_slice(header.map(u64::to_le_bytes).as_flattened());
        [self.file, self.sections].concat()
    }
}
