//! What differs from one host to another.

use rcir_abi::Abi;
use rcir_support::{
    Failed, OrReport,
    ir::{AttributeExt, Op},
    llvm::Triple,
};

const TRIPLE_ATTRIBUTE: &str = "llvm.target_triple";

/// An object file format. Its number indexes the tables of section names.
#[allow(missing_docs, reason = "the formats' own names")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Elf,
    Coff,
    MachO,
}

/// The machine that the program runs on.
#[derive(Clone, Debug)]
pub struct Host {
    /// Its triple.
    pub triple: Triple,
    /// Its object format.
    pub format: Format,
    /// Its C calling convention, if there is a classifier for it.
    pub abi: Option<Abi>,
    /// The width of its pointers, and of `size_t`.
    pub pointer_bits: u32,
}

impl Host {
    /// The C ABI, once a module's kernels and variables have been checked to have one.
    pub(crate) fn classifier(&self) -> Abi {
        self.abi.expect("the host was checked to have a classifier")
    }

    /// The host that `text` names.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::describe(Triple::parse(text))
            .ok_or_else(|| format!("'{text}' is not the triple of a known host"))
    }

    fn describe(triple: Triple) -> Option<Self> {
        let format = match triple.format {
            "elf" => Format::Elf,
            "coff" => Format::Coff,
            "macho" => Format::MachO,
            _ => return None,
        };
        let is_device = ["nvptx", "amdgcn", "r600", "spir"]
            .iter()
            .any(|name| triple.arch.starts_with(name));
        if triple.arch == "unknown" || is_device || triple.pointer_bits < 32 {
            return None;
        }
        let is_narrow = ["x32", "ilp32", "abin32"]
            .iter()
            .any(|end| triple.environment.ends_with(end));
        let abi = match (triple.arch, triple.os, format) {
            (_, "unknown", _) => None,
            _ if is_narrow => None,
            ("x86_64", "windows", _) => Some(Abi::Win64),
            ("x86_64", _, Format::Elf | Format::MachO) => Some(Abi::X86_64SysV),
            ("aarch64", _, Format::Elf) => Some(Abi::AArch64),
            ("aarch64", _, Format::MachO) => Some(Abi::AppleArm64),
            ("powerpc64le", _, Format::Elf) => Some(Abi::Ppc64Le),
            _ => None,
        };
        let pointer_bits = if is_narrow { 32 } else { triple.pointer_bits };
        Some(Self {
            triple,
            format,
            abi,
            pointer_bits,
        })
    }

    /// The host of `module`: its own triple or `requested`, which must agree, else this machine.
    pub fn of(module: Op, requested: Option<&str>) -> Result<Self, Failed> {
        let own = module
            .attribute(TRIPLE_ATTRIBUTE)
            .map(|it| it.text().unwrap_or_default());
        let native = || Triple::native().text;
        let text = own.or(requested).map_or_else(native, str::to_owned);
        let host = Self::parse(&text).or_report(module.location())?;
        if let Some(requested) = requested
            && !host.agrees_with(&Self::parse(requested).or_report(module.location())?)
        {
            let message = format_args!(
                "the module is for '{text}', but the triple '{requested}' was asked for"
            );
            return Err(Failed::at(module.location(), message));
        }
        Ok(host)
    }

    /// The vendor says nothing about code, and neither does a part that is left out.
    fn agrees_with(&self, other: &Self) -> bool {
        let essence = |host: &Self| {
            (
                host.triple.arch,
                host.triple.os,
                host.format,
                host.pointer_bits,
            )
        };
        let environments = [self.triple.environment, other.triple.environment];
        essence(self) == essence(other)
            && (environments[0] == environments[1] || environments.contains(&"unknown"))
    }

    /// Makes this the triple of `module`, unless that has one.
    pub fn stamp(&self, module: Op) {
        if module.attribute(TRIPLE_ATTRIBUTE).is_none() {
            module.set_attribute(TRIPLE_ATTRIBUTE, module.cx().string(&self.triple.text));
        }
    }

    /// Whether a caller must widen an `int` argument to the whole register.
    pub fn extends_int(&self) -> bool {
        let archs = [
            "powerpc64",
            "riscv64",
            "s390x",
            "loongarch64",
            "mips64",
            "sparcv9",
        ];
        archs.iter().any(|name| self.triple.arch.starts_with(name))
    }

    /// This host's entry in a table that has one for each [`Format`].
    pub fn pick<T: Copy>(&self, by_format: [T; 3]) -> T {
        by_format[self.format as usize]
    }
}
