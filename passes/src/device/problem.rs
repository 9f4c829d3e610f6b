//! Errors that arise in LLVM IR, on any thread, and find their place in the input by a symbol's name.

use super::symbol_name;
use rcir_support::{
    Diagnostic, Failed,
    ir::{Location, Op},
    last_resort::Blame,
};
use rustc_hash::FxHashMap;

/// An error about a symbol, or about the whole module.
pub struct Problem {
    /// The symbols that it could stand at, the best first. Not all are in the input.
    pub symbols: Vec<String>,
    pub message: String,
    pub notes: Vec<String>,
}

impl Problem {
    pub fn at(symbol: impl Into<Option<String>>, message: String) -> Self {
        Self {
            symbols: Vec::from_iter(symbol.into()),
            message,
            notes: Vec::new(),
        }
    }

    /// Names a second place, for when the first symbol is not in the input.
    pub fn or_at(mut self, symbol: Option<String>) -> Self {
        self.symbols.extend(symbol);
        self
    }

    pub fn note(mut self, note: String) -> Self {
        self.notes.push(note);
        self
    }
}

/// Errors that are reported together.
#[derive(Default)]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl From<String> for Problems {
    fn from(message: String) -> Self {
        Problem::at(None, message).into()
    }
}

impl Problems {
    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

/// Where a module and its symbols stand in the input, as locations or as text.
pub struct Places<T> {
    module: T,
    symbols: FxHashMap<String, T>,
}

impl<T> Places<T> {
    fn find(&self, symbols: &[String]) -> &T {
        symbols
            .iter()
            .find_map(|name| self.symbols.get(name))
            .unwrap_or(&self.module)
    }
}

impl<'c> Places<Location<'c>> {
    pub fn of(module: Op<'c>) -> Self {
        let symbols = module
            .children()
            .map(|op| (symbol_name(op).to_owned(), op.location()))
            .collect();
        Self {
            module: module.location(),
            symbols,
        }
    }

    pub fn report(&self, problems: Problems) -> Failed {
        for Problem {
            symbols,
            message,
            notes,
        } in problems.0
        {
            let at = *self.find(&symbols);
            notes
                .iter()
                .fold(Diagnostic::new(at, message), |it, note| it.note(at, note))
                .error();
        }
        Failed
    }

    /// The form that another thread can use.
    pub fn to_text(&self) -> Places<String> {
        let text = |&location| {
            rcir_support::ir::file_position(location).unwrap_or_else(|| "<unknown>:0".to_owned())
        };
        Places {
            module: text(&self.module),
            symbols: self
                .symbols
                .iter()
                .map(|(name, at)| (name.clone(), text(at)))
                .collect(),
        }
    }
}

impl Places<String> {
    /// Does `work`. Should LLVM give up or crash, the error says that it could not do `task`,
    /// and stands at the symbol that `explain` finds for LLVM's reason.
    pub fn guard<T>(
        &self,
        task: &str,
        explain: impl Fn(&str) -> Problem,
        work: impl FnOnce() -> T,
    ) -> T {
        let fatal = |reason: &str| {
            let Problem {
                symbols,
                message,
                notes,
            } = explain(reason);
            let at = self.find(&symbols);
            notes.iter().fold(
                format!("{at}: error: cannot {task}: {message}\n"),
                |text, note| format!("{text}{at}: note: {note}\n"),
            )
        };
        let crash = &format!("{}: error: cannot {task}: LLVM crashed\n", self.module);
        Blame {
            fatal: &fatal,
            crash,
        }
        .during(work)
    }
}

/// For [`Places::guard`], where the reason needs no explaining.
pub fn as_it_is(reason: &str) -> Problem {
    Problem::at(None, reason.to_owned())
}
