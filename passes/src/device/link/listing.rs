//! What a library offers, for `rcir inspect` and `rcir import`.

use super::{
    Library,
    check::{declaration, slot_text},
    library::is_for_the_host,
};
use crate::device::nearest;
use glob::Pattern;
use rcir_support::llvm::{Context, Global};
use serde::Serialize;
use std::{io, path::Path};

/// The target and the exports of a library.
#[derive(Serialize)]
pub struct Listing {
    producer: Option<String>,
    triple: String,
    arch: Option<String>,
    ptx: Option<String>,
    functions: Vec<Export>,
    variables: Vec<Export>,
}

#[derive(Serialize)]
struct Export {
    name: String,
    declaration: String,
    #[serde(flatten)]
    call: Option<Call>,
}

/// For a program that writes calls.
#[derive(Serialize)]
struct Call {
    params: Vec<String>,
    result: Option<String>,
}

fn sorted<'m>(symbols: impl Iterator<Item = Global<'m>>) -> Vec<Export> {
    let export = |it: Global| Export {
        name: it.name(),
        declaration: declaration(it),
        call: it.signature().map(|it| Call {
            params: it.params.iter().map(slot_text).collect(),
            result: it.result.map(|it| it.ty),
        }),
    };
    let mut exports: Vec<_> = symbols.map(export).collect();
    exports.sort_by(|a, b| a.name.cmp(&b.name));
    exports
}

impl Listing {
    /// Reads the symbols of `bitcode`, which messages call `name`. No function's body is read.
    pub fn read(name: &str, bitcode: &'static [u8]) -> Result<Self, String> {
        let context = Context::default();
        let (library, module) = Library::read(Path::new(name), bitcode, &context)?;
        let is_callable = |it: &Global| it.is_exported() && it.is_function() && !it.is_kernel();
        Ok(Self {
            producer: library.producer(),
            functions: sorted(module.globals().filter(is_callable)),
            variables: sorted(module.variables().filter(|&it| is_for_the_host(it))),
            ptx: library.ptx.map(|it| it.to_string()),
            triple: library.triple,
            arch: library.chip,
        })
    }

    /// Writes it for a person.
    pub fn write_table(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let ptx = self.ptx.as_ref().map(|it| format!("PTX {it}"));
        let target: Vec<_> = [Some(self.triple.clone()), self.arch.clone(), ptx]
            .into_iter()
            .flatten()
            .collect();
        writeln!(
            out,
            "producer: {}",
            self.producer.as_deref().unwrap_or("unknown").escape_debug()
        )?;
        writeln!(out, "target: {}", target.join(", ").escape_debug())?;
        for (title, exports) in [
            ("functions", &self.functions),
            ("variables", &self.variables),
        ] {
            writeln!(out, "{title}: {}", exports.len())?;
            for Export { declaration, .. } in exports {
                writeln!(
                    out,
                    "  {}",
                    &declaration[declaration.find('@').map_or(0, |at| at + 1)..]
                )?;
            }
        }
        Ok(())
    }

    /// Writes it as JSON, beside the empty list of images that every report has.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        serde_json::to_writer_pretty(
            &mut *out,
            &serde_json::json!({"images": [], "library": self}),
        )?;
        writeln!(out)
    }

    /// The declarations whose names match one of the wildcard `patterns`, or all if there is none.
    pub fn declarations(&self, patterns: &[String]) -> Result<String, String> {
        let exports = || self.functions.iter().chain(&self.variables);
        let compile = |text: &String| match Pattern::new(text) {
            Ok(pattern) if exports().any(|it| pattern.matches(&it.name)) => Ok(pattern),
            Ok(_) => {
                let advice = nearest(text, exports().map(|it| it.name.clone())).unwrap_or_default();
                Err(format!("no name in the library matches '{text}'{advice}"))
            }
            Err(error) => Err(format!("'{text}' is not a pattern: {}", error.msg)),
        };
        let patterns: Vec<_> = patterns.iter().map(compile).collect::<Result<_, _>>()?;
        let is_wanted = |it: &&Export| {
            patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(&it.name))
        };
        Ok(exports()
            .filter(is_wanted)
            .map(|it| format!("{}\n", it.declaration))
            .collect())
    }
}
