//! MLIR input, as text or bytecode.

use crate::{Failed, ffi::string_ref, files};
use mlir_sys::MlirStringRef;
use std::{
    fs,
    io::{self, Read},
    path::Path,
};

/// MLIR's parser recurses once for each bracket, and has no limit of its own.
const MAX_NESTING: usize = 256;
const BYTECODE_MAGIC: &[u8] = b"ML\xefR";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A named buffer that is fit for MLIR's parser.
pub struct Source {
    name: String,
    /// Ends with a NUL, which the lexer relies on.
    buffer: Vec<u8>,
}

impl Source {
    /// Reads a file, or standard input for `-`. Files that it names are then found beside it.
    pub fn read(path: &Path) -> Result<Self, Failed> {
        let mut contents = Vec::new();
        let (name, read) = if path == Path::new("-") {
            ("<stdin>".to_owned(), io::stdin().read_to_end(&mut contents))
        } else {
            files::set_base(path.parent().unwrap_or(Path::new("")));
            files::record(path);
            let read = fs::File::open(path).and_then(|mut file| file.read_to_end(&mut contents));
            (path.display().to_string(), read)
        };
        read.map_err(|error| Failed::in_file(&name, format_args!("cannot read it: {error}")))?;
        Self::new(name, contents)
    }

    /// Takes `contents` that are already in memory.
    pub fn new(name: String, mut contents: Vec<u8>) -> Result<Self, Failed> {
        if contents.starts_with(BYTE_ORDER_MARK) {
            contents.drain(..BYTE_ORDER_MARK.len());
        }
        if !contents.starts_with(BYTECODE_MAGIC)
            && let Some(offset) = too_deep(&contents)
        {
            let before = &contents[..offset];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            let column = offset - memchr::memrchr(b'\n', before).map_or(0, |end| end + 1) + 1;
            let message = format_args!("brackets are nested more than {MAX_NESTING} deep");
            return Err(Failed::in_file(
                format_args!("{name}:{line}:{column}"),
                message,
            ));
        }
        contents.reserve_exact(1);
        contents.push(0);
        Ok(Self {
            name,
            buffer: contents,
        })
    }

    /// The name in diagnostics.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> MlirStringRef {
        string_ref(&self.buffer[..self.buffer.len() - 1])
    }
}

/// The offset of the first bracket past the limit.
fn too_deep(text: &[u8]) -> Option<usize> {
    let mut open = Vec::new();
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'(' | b'[' | b'{' | b'<' if open.len() == MAX_NESTING => return Some(at),
            b'(' | b'[' | b'{' | b'<' => open.push(byte),
            b'>' if open.last() == Some(&b'<') && text[at - 1] != b'-' => drop(open.pop()),
            // The `<` of a comparison in an integer set ends with the bracket around it.
            b')' | b']' | b'}' => while open.pop() == Some(b'<') {},
            b'/' if text.get(at + 1) == Some(&b'/') => at += memchr::memchr(b'\n', &text[at..])?,
            b'"' => loop {
                at += 1 + memchr::memchr2(b'"', b'\n', &text[at + 1..])?;
                let escapes = text[..at]
                    .iter()
                    .rev()
                    .take_while(|&&byte| byte == b'\\')
                    .count();
                if escapes % 2 == 0 {
                    break;
                }
            },
            _ => {}
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_brackets_count() {
        let deep = "[".repeat(MAX_NESTING + 1);
        assert_eq!(too_deep(deep.as_bytes()), Some(MAX_NESTING));
        assert_eq!(
            too_deep(format!("// {deep}\n\"\\\"{deep}\"").as_bytes()),
            None
        );
        assert_eq!(
            too_deep(format!("\"\\\\\"{deep}").as_bytes()),
            Some(4 + MAX_NESTING)
        );
        assert_eq!(
            too_deep("(d0 <= 1) a<() -> b>".repeat(1000).as_bytes()),
            None
        );
        assert!(too_deep("a<() -> ".repeat(1000).as_bytes()).is_some());
    }
}
