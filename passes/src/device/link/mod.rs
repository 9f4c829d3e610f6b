//! Links bitcode libraries into an LLVM module, and checks each declaration on the way.

mod builtin;
mod check;
mod library;
mod listing;

pub use check::is_aggregate;
pub use library::Library;
pub use listing::Listing;

use super::{
    arch::Vendor,
    nearest,
    problem::{Problem, Problems},
    target::Target,
    toolkit::Toolkits,
};
use library::{export, is_for_the_host};
use rcir_support::llvm::{Global, Module};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// A library, with its symbols while it waits to be linked.
struct Source<'l> {
    library: Library,
    path: PathBuf,
    module: Option<Module<'l>>,
    /// What it defined, once it has been linked.
    exports: FxHashSet<String>,
}

impl Source<'_> {
    fn defines(&self, name: &str) -> bool {
        self.module.as_ref().map_or_else(
            || self.exports.contains(name),
            |module| export(module, name).is_some(),
        )
    }
}

struct Linker<'a, 'l> {
    module: &'a Module<'l>,
    target: &'a Target,
    toolkits: &'a Toolkits,
    sources: Vec<Source<'l>>,
}

/// Gives `module` the definitions of what it declares, local and ready to be inlined, and gives
/// the libraries that had any. A declaration that is not used is checked, and needs no definition.
pub fn link(
    module: &Module,
    target: &Target,
    toolkits: &Toolkits,
) -> Result<Vec<Library>, Problems> {
    let mut linker = Linker {
        module,
        target,
        toolkits,
        sources: Vec::new(),
    };
    for path in &target.libraries {
        linker.open(path)?;
    }
    let own: FxHashSet<_> = module
        .globals()
        .filter(|it| !it.is_declaration())
        .map(Global::name)
        .collect();
    let declared: Vec<_> = linker.undefined().collect();
    let names: Vec<_> = declared.iter().map(|it| it.name()).collect();
    for &declared in declared.iter().filter(|it| it.is_used()) {
        linker.open_builtin_for(declared)?;
    }
    let problems = declared.iter().filter_map(|&it| linker.check(it));
    Problems(problems.collect()).into_result()?;

    let mut adapters = Vec::new();
    for (declared, name) in declared.into_iter().zip(&names) {
        match linker.definition(name) {
            Some(_) if !declared.is_used() => declared.set_name(""),
            // A call through another type or convention would be undefined, and never inlined.
            Some((defined, _)) if !declared.is_called_like(defined) => {
                declared.set_name("");
                module.declare_like(defined);
                adapters.push((declared, name));
            }
            _ => {}
        }
    }
    let used = linker.link_all()?;
    if used.is_empty() {
        return Ok(used);
    }
    let inline = |name: &str| {
        module
            .global(name)
            .filter(|it| !it.is_declaration() && !it.has_flag("noinline"))
            .inspect(|it| it.add_flag("alwaysinline"))
    };
    for (adapter, name) in adapters {
        let defined = module.global(name).expect("it was linked");
        inline(name);
        defined.set_name(&format!("{name}_linked"));
        adapter.set_name(name);
        adapter.forward_to(defined);
        adapter.add_flag("convergent");
    }
    for name in &names {
        inline(name);
    }
    builtin::define_controls(module, target);
    for linked in module.globals().filter(|it| !own.contains(&it.name())) {
        adopt(linked, target.arch.vendor());
    }
    // NCCL reaches its groups of threads through tables of functions. While those calls are
    // indirect, the objects that they are passed must stay in memory.
    module.resolve_indirect_calls(|it| !own.contains(&it.name()));
    Ok(used)
}

/// Makes a library's symbol the module's own.
fn adopt(linked: Global, vendor: Vendor) {
    linked.remove_setting("target-cpu");
    // ROCm's functions name the features that they need, and are called only where those exist.
    if vendor == Vendor::Nvidia {
        linked.remove_setting("target-features");
    }
    if is_for_the_host(linked) {
        linked.export();
    } else if linked.is_exported() {
        linked.internalize();
    }
}

/// Fails if optimised code still needs a symbol that only a library declared.
pub fn check_complete(
    module: &Module,
    vendor: Vendor,
    libraries: &[Library],
) -> Result<(), Problems> {
    let missing = module
        .globals()
        .filter(|&it| it.is_declaration() && it.is_used() && !builtin::is_provided(it, vendor));
    let problem = |symbol: Global| {
        let (name, user) = (symbol.name(), symbol.user().map(Global::name));
        match libraries.first() {
            Some(library) if name.starts_with("llvm.") => Problem::at(
                user,
                library.unreadable(&format!("it has no intrinsic '{name}'")),
            ),
            _ => Problem::at(
                user,
                format!(
                    "a library needs '{name}', which nothing defines; add the library that does with --link"
                ),
            ),
        }
    };
    Problems(missing.map(problem).collect()).into_result()
}

impl<'a, 'l> Linker<'a, 'l> {
    fn open(&mut self, path: &Path) -> Result<(), String> {
        if self.sources.iter().all(|it| it.path != path) {
            let (library, module) = Library::open(path, self.module.context())?;
            library.check_target(&self.target.arch)?;
            module.take_target_of(self.module);
            self.sources.push(Source {
                library,
                path: path.to_owned(),
                module: Some(module),
                exports: FxHashSet::default(),
            });
        }
        Ok(())
    }

    fn open_builtin_for(&mut self, declared: Global) -> Result<(), Problem> {
        let name = declared.name();
        if self.sources.iter().any(|it| it.defines(&name)) {
            return Ok(());
        }
        let Some(path) = builtin::library_for(&name, self.target.arch.vendor(), self.toolkits)
        else {
            return Ok(());
        };
        let user = || declared.user().map(Global::name);
        path.map_err(|why| format!("'{name}' is in a math library: {why}"))
            .and_then(|path| self.open(&path))
            .map_err(|message| Problem::at(user(), message))
    }

    fn undefined(&self) -> impl Iterator<Item = Global<'a>> + use<'a, 'l> {
        self.module
            .globals()
            .filter(|it| it.is_declaration() && !it.is_intrinsic())
    }

    /// The first library's definition of `name`, among those that have not been linked.
    fn definition(&self, name: &str) -> Option<(Global<'_>, &Library)> {
        self.sources
            .iter()
            .find_map(|it| Some((export(it.module.as_ref()?, name)?, &it.library)))
    }

    fn check(&self, declared: Global) -> Option<Problem> {
        let name = declared.name();
        if let Some((defined, library)) = self.definition(&name) {
            return check::mismatch(declared, defined, library);
        }
        if !declared.is_used() || builtin::is_provided(declared, self.target.arch.vendor()) {
            return None;
        }
        let modules = self
            .sources
            .iter()
            .filter_map(|it| it.module.as_ref())
            .chain([self.module]);
        let known = modules
            .flat_map(Module::globals)
            .filter(|it| it.is_exported())
            .map(Global::name);
        let advice = nearest(&name, known)
            .unwrap_or_else(|| "; add the library that does with --link".to_owned());
        let message = format!("nothing defines '{name}'{advice}");
        Some(Problem::at(name, message).or_at(declared.user().map(Global::name)))
    }

    /// The library to link next. One that another waiting library calls comes after it: linked
    /// twice, it would have two copies of its local variables.
    fn next(&self) -> Option<usize> {
        let first_with = |name: &str| self.sources.iter().position(|it| it.defines(name));
        let mut wanted: Vec<_> = self
            .undefined()
            .filter_map(|it| first_with(&it.name()))
            .collect();
        wanted.sort_unstable();
        wanted.dedup();
        let calls = |caller: usize, callee: usize| {
            let mut symbols = self.sources[caller].module.iter().flat_map(Module::globals);
            symbols.any(|it| it.is_declaration() && self.sources[callee].defines(&it.name()))
        };
        let is_free = |&callee: &usize| {
            (0..self.sources.len()).all(|caller| caller == callee || !calls(caller, callee))
        };
        wanted
            .iter()
            .copied()
            .find(is_free)
            .or(wanted.first().copied())
    }

    fn link_all(mut self) -> Result<Vec<Library>, Problems> {
        while let Some(index) = self.next() {
            let (earlier, rest) = self.sources.split_at_mut(index);
            let source = &mut rest[0];
            let library = source
                .module
                .take()
                .map_or_else(|| source.library.reopen(self.module.context()), Ok)?;
            for symbol in library.globals().filter(|it| it.is_exported()) {
                let name = symbol.name();
                match self.module.global(&name) {
                    None if is_for_the_host(symbol) => self.module.declare_like(symbol),
                    // The first library to define a name is the one that was checked.
                    Some(ours)
                        if ours.is_declaration() && earlier.iter().any(|it| it.defines(&name)) =>
                    {
                        symbol.internalize()
                    }
                    _ => {}
                }
                source.exports.insert(name);
            }
            self.module
                .link_needed(library)
                .and_then(|()| self.module.verify())
                .map_err(|reason| source.library.unreadable(&reason))?;
            for declared in self.undefined().filter(|it| it.is_used()) {
                self.open_builtin_for(declared)?;
            }
        }
        Ok(self
            .sources
            .into_iter()
            .filter(|it| it.module.is_none())
            .map(|it| it.library)
            .collect())
    }
}
