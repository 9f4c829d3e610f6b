//! The one table of a module's symbols, and the rules by which names clash.

use rcir_support::{
    Diagnostic, Failed,
    ir::{AttributeExt, Location, Op, Type},
};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

struct Made<'c> {
    cause: Location<'c>,
    /// For a declaration: the type of the function, or `None` for a global.
    declared: Option<Option<Type<'c>>>,
}

pub(super) struct Symbols<'c> {
    original: FxHashMap<&'c str, Op<'c>>,
    made: FxHashMap<Box<str>, Made<'c>>,
    mentioned: Vec<(String, Location<'c>)>,
    outcome: Result<(), Failed>,
}

/// Whether `op` is a function of this type, or for `None` a global.
fn is_of_type(op: Op, function_type: Option<Type>) -> bool {
    match function_type {
        Some(ty) => {
            op.name() == "llvm.func"
                && op
                    .attribute("function_type")
                    .and_then(AttributeExt::held_type)
                    == Some(ty)
        }
        None => op.name() == "llvm.mlir.global",
    }
}

fn declares_function(op: Op, function_type: Option<Type>) -> bool {
    function_type.is_some() && is_of_type(op, function_type) && op.body().is_none()
}

impl<'c> Symbols<'c> {
    pub fn read(module: Op<'c>) -> Self {
        let named = |op: Op<'c>| Some((op.attribute("sym_name")?.text()?, op));
        let original = module
            .children()
            .filter(|op| !op.name().starts_with("rcir."))
            .filter_map(named)
            .collect();
        Self {
            original,
            made: FxHashMap::default(),
            mentioned: Vec::new(),
            outcome: Ok(()),
        }
    }

    pub fn original(&self, name: &str) -> Option<Op<'c>> {
        self.original.get(name).copied()
    }

    pub fn is_made(&self, name: &str) -> bool {
        self.made.contains_key(name)
    }

    pub fn is_declared_as(&self, name: &str, function_type: Type<'c>) -> bool {
        self.made
            .get(name)
            .is_some_and(|made| made.declared == Some(Some(function_type)))
    }

    pub fn take_list(&mut self, name: &str) -> Vec<String> {
        let mut members = Vec::new();
        if let Some(list) = self.original.remove(name) {
            let member = |op: Op| Some(op.attribute("global_name")?.text()?.to_owned());
            members.extend(list.children().filter_map(member));
            list.erase();
        }
        members
    }

    /// A definition takes the place of the module's own declaration of the function.
    pub fn define(&mut self, name: &str, function_type: Option<Type<'c>>, cause: Location<'c>) {
        if let Some(old) = self
            .original(name)
            .filter(|&old| declares_function(old, function_type))
        {
            self.original.remove(name);
            old.erase();
        }
        self.reserve(name, || function_type, cause);
    }

    pub fn reserve(
        &mut self,
        name: &str,
        function_type: impl FnOnce() -> Option<Type<'c>>,
        cause: Location<'c>,
    ) {
        if let Some(old) = self.original(name) {
            let function_type = function_type();
            if !declares_function(old, function_type) {
                self.clash(
                    name,
                    function_type.filter(|_| old.body().is_none()),
                    cause,
                    old.location(),
                );
            }
        }
        match self.made.entry(name.into()) {
            Entry::Vacant(slot) => drop(slot.insert(Made {
                cause,
                declared: None,
            })),
            Entry::Occupied(other) => {
                let other = other.get().cause;
                self.clash(name, None, cause, other);
            }
        }
    }

    /// Whether the declaration has yet to be emitted.
    pub fn declare(
        &mut self,
        name: &str,
        function_type: Option<Type<'c>>,
        cause: Location<'c>,
    ) -> bool {
        if let Some(made) = self.made.get(name) {
            if made.declared != Some(function_type) {
                self.clash(name, None, cause, made.cause);
            }
            return false;
        }
        self.made.insert(
            name.into(),
            Made {
                cause,
                declared: Some(function_type),
            },
        );
        let old = self.original(name);
        if let Some(old) = old.filter(|&old| !is_of_type(old, function_type)) {
            self.clash(name, function_type, cause, old.location());
        }
        old.is_none()
    }

    pub fn mention(&mut self, name: String, cause: Location<'c>) {
        self.mentioned.push((name, cause));
    }

    pub fn finish(mut self) -> Result<(), Failed> {
        for (name, cause) in std::mem::take(&mut self.mentioned) {
            let defined = self
                .made
                .get(&*name)
                .filter(|made| made.declared.is_none())
                .map(|made| made.cause);
            let misused = self
                .original(&name)
                .filter(|op| !op.name().ends_with(".func"))
                .map(Op::location);
            if let Some(other) = defined.or(misused) {
                self.clash(&name, None, cause, other);
            }
        }
        self.outcome
    }

    /// Only the first clash is reported: one cause would otherwise show once for each kernel.
    fn clash(
        &mut self,
        name: &str,
        wanted: Option<Type>,
        cause: Location<'c>,
        other: Location<'c>,
    ) {
        if self.outcome.is_ok() {
            let purpose = wanted
                .map(|ty| format!(" for an 'llvm.func' of type '{ty}'"))
                .unwrap_or_default();
            let error = Diagnostic::new(
                other,
                format_args!("the name '{name}' is taken here, but lowering needs it{purpose}"),
            );
            self.outcome = Err(error.note(cause, "it is needed for this").error());
        }
    }
}
