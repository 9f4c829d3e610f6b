//! Refuses text that would exhaust the stack or take forever. MLIR recurses once for each level of
//! a type, an attribute or an affine expression, and has no limits of its own.

use memchr::{memchr, memchr2};
use rustc_hash::FxHashMap;

const MAX_BRACKETS: usize = 256;
const MAX_ALIAS_DEPTH: usize = 2048;
/// How much longer than the whole input an alias may be when it is written out.
const MAX_ALIAS_GROWTH: usize = 4 << 20;
const MAX_OPERATORS: usize = 1024;

/// The limit that was passed.
#[derive(thiserror::Error, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    #[error("brackets are nested more than {MAX_BRACKETS} deep")]
    Brackets,
    #[error("aliases are nested more than {MAX_ALIAS_DEPTH} deep")]
    AliasDepth,
    #[error("written out, this alias is over {} MiB longer than the input", MAX_ALIAS_GROWTH >> 20)]
    AliasGrowth,
    #[error("this expression has more than {MAX_OPERATORS} operators")]
    Operators,
}

/// The measures of an alias, with the aliases inside it written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    size: usize,
}

/// `#name = …` or `!name = …`, which is taken to end at the first line break outside brackets.
struct Definition<'t> {
    name: &'t [u8],
    start: usize,
    extent: Extent,
}

#[derive(Default)]
struct Scanner<'t> {
    text: &'t [u8],
    open: Vec<u8>,
    operators: usize,
    aliases: FxHashMap<&'t [u8], Extent>,
    definition: Option<Definition<'t>>,
}

/// Gives the offset at which `text` first passes a limit.
pub(crate) fn check(text: &[u8]) -> Result<(), (usize, Excess)> {
    let mut scanner = Scanner {
        text,
        ..Scanner::default()
    };
    let mut at = 0;
    while at < text.len() {
        at = scanner.step(at).map_err(|excess| (at, excess))? + 1;
    }
    Ok(())
}

impl Scanner<'_> {
    /// Reads the token at `at`, and gives the offset of its last byte.
    fn step(&mut self, at: usize) -> Result<usize, Excess> {
        let (text, open) = (self.text, &mut self.open);
        match text[at] {
            b'(' | b'[' | b'{' | b'<' if open.len() == MAX_BRACKETS => {
                return Err(Excess::Brackets);
            }
            byte @ (b'(' | b'[' | b'{' | b'<') => {
                open.push(byte);
                if let Some(Definition { extent, .. }) = &mut self.definition {
                    extent.depth = extent.depth.max(open.len());
                }
            }
            b'>' if open.last() == Some(&b'<') => drop(open.pop()),
            // The `<` of a comparison in an integer set ends with the bracket around it.
            b')' | b']' | b'}' => while open.pop() == Some(b'<') {},
            b'-' if text.get(at + 1) == Some(&b'>') => return Ok(at + 1),
            b'+' | b'-' | b'*' => self.count_operator()?,
            b'm' | b'f' | b'c' if starts_with_word_operator(&text[at..]) => {
                self.count_operator()?
            }
            b',' | b'=' | b':' | b'@' => self.operators = 0,
            b'\n' if open.is_empty() => self.end_definition(at),
            b'#' | b'!' if self.definition.is_some() || open.is_empty() => return self.alias(at),
            b'/' if text.get(at + 1) == Some(&b'/') => {
                return Ok(memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end - 1));
            }
            b'"' => return Ok(end_of_string(text, at).unwrap_or(text.len())),
            _ => {}
        }
        Ok(at)
    }

    fn count_operator(&mut self) -> Result<(), Excess> {
        self.operators += 1;
        match self.operators {
            ..=MAX_OPERATORS => Ok(()),
            _ => Err(Excess::Operators),
        }
    }

    fn alias(&mut self, at: usize) -> Result<usize, Excess> {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$.-".contains(byte);
        let last = at + self.text[at + 1..].iter().take_while(is_in_name).count();
        let (name, rest) = self.text[at..].split_at(last + 1 - at);
        if self.open.is_empty()
            && let Some(value) = rest.trim_ascii_start().strip_prefix(b"=")
        {
            self.end_definition(at);
            let start = self.text.len() - value.trim_ascii_start().len();
            self.definition = Some(Definition {
                name,
                start,
                extent: Extent::default(),
            });
            return Ok(start - 1);
        }
        if let Some(Definition { extent, .. }) = &mut self.definition
            && let Some(inner) = self.aliases.get(name)
        {
            extent.depth = extent.depth.max(self.open.len() + inner.depth);
            extent.size += inner.size;
            if extent.depth > MAX_ALIAS_DEPTH {
                return Err(Excess::AliasDepth);
            }
            if extent.size > self.text.len() + MAX_ALIAS_GROWTH {
                return Err(Excess::AliasGrowth);
            }
        }
        Ok(last)
    }

    fn end_definition(&mut self, at: usize) {
        if let Some(mut definition) = self.definition.take() {
            let value = &self.text[definition.start..at];
            // Debug information shares its parts by design, and MLIR prints them as aliases again.
            definition.extent.size = match value.starts_with(b"#llvm.") {
                true => 0,
                false => definition.extent.size + value.len(),
            };
            self.aliases.insert(definition.name, definition.extent);
        }
    }
}

fn starts_with_word_operator(text: &[u8]) -> bool {
    text.starts_with(b"mod ") || text.starts_with(b"floordiv ") || text.starts_with(b"ceildiv ")
}

/// The offset of the quote that closes the one at `at`, or of the line break that cuts it off.
fn end_of_string(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += 1 + memchr2(b'"', b'\n', &text[at + 1..])?;
        let escapes = text[..at].iter().rev().take_while(|&&byte| byte == b'\\');
        if escapes.count() % 2 == 0 {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excess(text: impl AsRef<[u8]>) -> Option<Excess> {
        check(text.as_ref()).err().map(|(_, excess)| excess)
    }

    /// `length` aliases, each of which is `pattern` with the one before in place of `@`.
    fn chain(length: usize, pattern: &str) -> String {
        let line = |n| {
            format!(
                "#a{} = {}\n",
                n + 1,
                pattern.replace('@', &format!("#a{n}"))
            )
        };
        (0..length).map(line).collect()
    }

    #[test]
    fn only_real_brackets_count() {
        let deep = "[".repeat(MAX_BRACKETS + 1);
        assert_eq!(
            check(deep.as_bytes()),
            Err((MAX_BRACKETS, Excess::Brackets))
        );
        assert_eq!(excess(format!("// {deep}\n\"\\\"{deep}\"")), None);
        assert_eq!(excess(format!("\"\\\\\"{deep}")), Some(Excess::Brackets));
        assert_eq!(excess("(d0 <= 1) a<() -> b>".repeat(1000)), None);
        assert_eq!(excess("a<() -> ".repeat(1000)), Some(Excess::Brackets));
    }

    #[test]
    fn aliases_count_as_written_out() {
        assert_eq!(excess(chain(MAX_ALIAS_DEPTH, "[@]")), None);
        assert_eq!(
            excess(chain(MAX_ALIAS_DEPTH + 1, "[@]")),
            Some(Excess::AliasDepth)
        );
        assert_eq!(excess(chain(100_000, "@")), None);
        assert_eq!(excess(chain(64, "[@, @]")), Some(Excess::AliasGrowth));
        assert_eq!(
            excess(chain(64, "#llvm.di_subroutine_type<types = @, @>")),
            None
        );
    }

    #[test]
    fn a_list_is_not_an_expression() {
        assert_eq!(excess("-1.0e+00, ".repeat(10_000)), None);
        assert_eq!(excess("d0 + ".repeat(10_000)), Some(Excess::Operators));
        assert_eq!(excess("d0 mod ".repeat(10_000)), Some(Excess::Operators));
    }
}
