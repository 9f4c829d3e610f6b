//! Symbols for kernels, variables and images, which stay distinct as C names and clear of the host's.

use rcir_dialect::Exports;
use rcir_support::ir::{AttributeExt, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// What ends the name of each function that an object exports for a symbol.
const EXPORTED: [&str; 3] = ["_launch", "_handle", "_address"];

pub struct Names {
    taken: FxHashSet<String>,
    /// How many kernels and variables want each name.
    wanted: FxHashMap<String, usize>,
    /// The last number that was tried after a name.
    tried: FxHashMap<String, usize>,
}

fn c_name(name: &str) -> String {
    Exports { prefix: "" }.name(name, "")
}

/// Whether the pass itself may declare `name`.
fn is_reserved(name: &str) -> bool {
    let is_runtime = |prefix| {
        name.strip_prefix(prefix)
            .is_some_and(|rest: &str| rest.starts_with(char::is_uppercase))
    };
    ["cuda", "hip"].into_iter().any(is_runtime)
        || super::site::LIBC.contains(&name)
        || name.starts_with("__rcir")
}

impl Names {
    pub fn new<'a>(module: Op, members: impl Iterator<Item = &'a str>) -> Self {
        let mut taken = FxHashSet::default();
        for op in module.children().filter(|op| op.name() != super::BINARY) {
            let Some(name) = op.attribute("sym_name").and_then(AttributeExt::text) else {
                continue;
            };
            taken.insert(c_name(name));
            if op.body().is_some() {
                taken.extend(
                    EXPORTED
                        .iter()
                        .filter_map(|end| name.strip_suffix(end))
                        .map(c_name),
                );
            }
        }
        let mut wanted = FxHashMap::default();
        members.for_each(|name| *wanted.entry(c_name(name)).or_default() += 1);
        Self {
            taken,
            wanted,
            tried: FxHashMap::default(),
        }
    }

    /// `name` where that is unique, and `<module>_<name>` otherwise.
    pub fn member(&mut self, module: &str, name: &str) -> String {
        let in_c = c_name(name);
        if self.wanted[&in_c] == 1 && !is_reserved(name) && self.taken.insert(in_c) {
            return name.to_owned();
        }
        self.fresh(format!("{module}_{name}"))
    }

    /// The module's name, unless a kernel has it, as an outlined one does.
    pub fn image(&mut self, module: &str) -> String {
        self.fresh(if self.is_free(module) {
            module.to_owned()
        } else {
            format!("{module}_image")
        })
    }

    fn is_free(&self, name: &str) -> bool {
        let in_c = c_name(name);
        !self.taken.contains(&in_c)
            && !self.wanted.contains_key(&in_c)
            && !super::site::LIBC.contains(&name)
    }

    fn fresh(&mut self, base: String) -> String {
        let mut name = base.clone();
        while !self.is_free(&name) {
            let number = self.tried.entry(c_name(&base)).or_insert(1);
            *number += 1;
            name = format!("{base}_{number}");
        }
        self.taken.insert(c_name(&name));
        name
    }
}
