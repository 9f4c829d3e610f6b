//! A file of device bitcode.

use crate::device::{
    arch::{Arch, Vendor, age},
    ptx::PtxVersion,
};
use memmap2::Mmap;
use rcir_support::{
    files,
    llvm::{self, Context, Global, Module},
};
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

/// A library, of which only the list of symbols has been read.
pub struct Library {
    path: PathBuf,
    bytes: &'static [u8],
    pub(super) triple: String,
    /// The newest processor that any of its functions was compiled for.
    pub(super) chip: Option<String>,
    pub ptx: Option<PtxVersion>,
}

/// Maps a file once, and for as long as the process lives: every thread's modules borrow from it.
fn map(path: &Path) -> io::Result<&'static [u8]> {
    static MAPPED: Mutex<Vec<(PathBuf, &Mmap)>> = Mutex::new(Vec::new());
    let mut mapped = MAPPED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, bytes)) = mapped.iter().find(|(known, _)| known == path) {
        return Ok(bytes);
    }
    let bytes = Box::leak(Box::new(files::map(path)?));
    mapped.push((path.to_owned(), bytes));
    Ok(bytes)
}

impl Library {
    /// Reads the file at `path`.
    pub fn open<'l>(path: &Path, context: &'l Context) -> Result<(Self, Module<'l>), String> {
        let bytes = map(path)
            .map_err(|error| format!("cannot read the library '{}': {error}", path.display()))?;
        if !llvm::is_bitcode(bytes) {
            return Err(format!(
                "the library '{}' is not LLVM bitcode",
                path.display()
            ));
        }
        Self::read(path, bytes, context)
    }

    pub(super) fn read<'l>(
        path: &Path,
        bytes: &'static [u8],
        context: &'l Context,
    ) -> Result<(Self, Module<'l>), String> {
        let mut library = Self {
            path: path.to_owned(),
            bytes,
            triple: String::new(),
            chip: None,
            ptx: None,
        };
        let module = library.reopen(context)?;
        let settings = |key| {
            let mut all: Vec<_> = module
                .functions()
                .filter_map(|it| it.setting(key))
                .collect();
            all.dedup();
            all.into_iter()
        };
        library.triple = module.triple();
        library.chip = settings("target-cpu")
            .filter(|it| !it.is_empty() && it != "generic")
            .max_by_key(|it| age(it))
            .map(Into::into);
        library.ptx = settings("target-features")
            .filter_map(|it| PtxVersion::in_features(&it))
            .max();
        Ok((library, module))
    }

    /// Linking uses a module up, so this makes another.
    pub(super) fn reopen<'l>(&self, context: &'l Context) -> Result<Module<'l>, String> {
        Module::open_lazily(self.bytes, context).map_err(|reason| self.unreadable(&reason))
    }

    pub(super) fn name(&self) -> std::path::Display<'_> {
        self.path.display()
    }

    pub(super) fn producer(&self) -> Option<String> {
        llvm::producer(self.bytes)
    }

    pub(super) fn unreadable(&self, reason: &str) -> String {
        let producer = self
            .producer()
            .unwrap_or_else(|| "an unknown producer".to_owned());
        let reason = reason
            .split(" (Producer: ")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        format!(
            "LLVM {} cannot read the library '{}', written by {producer}: {reason}",
            llvm::VERSION,
            self.name()
        )
    }

    /// Refuses a library whose code `arch` cannot run.
    pub fn check_target(&self, arch: &Arch) -> Result<(), String> {
        let (name, triple) = (self.name(), &self.triple);
        match (Vendor::of_triple(triple), &self.chip) {
            // Bitcode with no triple is for any target.
            (None, _) if triple.is_empty() => Ok(()),
            (None, _) => Err(format!(
                "the library '{name}' is for '{triple}', and '{arch}' needs '{}'",
                arch.vendor().triple()
            )),
            (Some(vendor), _) if vendor != arch.vendor() => Err(format!(
                "the library '{name}' is for {vendor} ('{triple}'), and '{arch}' is {}'s",
                arch.vendor()
            )),
            (_, Some(chip)) if !arch.runs_code_for(chip) => Err(format!(
                "the library '{name}' is for '{chip}', whose code '{arch}' cannot run"
            )),
            _ => Ok(()),
        }
    }
}

/// The definition that `library` offers for `name`.
pub fn export<'m>(library: &'m Module, name: &str) -> Option<Global<'m>> {
    library.global(name).filter(|it| it.is_exported())
}

/// Whether a library's symbol is a variable that its host half may look up and set.
pub fn is_for_the_host(symbol: Global) -> bool {
    !symbol.is_function()
        && symbol.is_exported()
        && (symbol.is_strong() || symbol.is_externally_initialized())
        && crate::device::interface::space_keyword(symbol.address_space()).is_some()
}
