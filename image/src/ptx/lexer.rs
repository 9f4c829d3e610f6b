//! Splits PTX into words and punctuation, and skips what need not be read.

use memchr::{memchr, memchr2, memchr3, memmem};

use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    /// Where the last token started.
    start: usize,
    /// No `"` lies between `at` and this.
    next_quote: usize,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'%' | 0x80..)
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self {
            text,
            at,
            start: at,
            next_quote: 0,
        }
    }

    /// A directive, name, number, string or punctuation mark. Empty at the end, or at a NUL.
    pub fn next(&mut self) -> &'a [u8] {
        self.skip_blanks();
        self.start = self.at;
        let rest = &self.text[self.at..];
        let run =
            |is_part: fn(u8) -> bool| 1 + rest[1..].iter().take_while(|&&b| is_part(b)).count();
        self.at += match rest.first() {
            None | Some(0) => 0,
            Some(b'"') => string_len(rest),
            Some(b'0'..=b'9') => run(|byte| is_word_byte(byte) || byte == b'.'),
            Some(&first) if first == b'.' || is_word_byte(first) => run(is_word_byte),
            Some(_) => 1,
        };
        &self.text[self.start..self.at]
    }

    /// Whether what follows any blanks and comments starts with `start`.
    pub fn starts_with(mut self, start: &[u8]) -> bool {
        self.skip_blanks();
        self.text[self.at..].starts_with(start)
    }

    /// Takes the next token if it is `token`.
    pub fn eat(&mut self, token: &[u8]) -> bool {
        let found = self.next() == token;
        if !found {
            self.back();
        }
        found
    }

    /// Makes the last token the next one.
    pub fn back(&mut self) {
        self.at = self.start;
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        match self.next() == token.as_bytes() {
            true => Ok(()),
            false => Err(self.expected(&format!("'{token}'"))),
        }
    }

    pub fn integer(&mut self) -> Result<u64> {
        parse_integer(self.next()).ok_or_else(|| self.expected("a number"))
    }

    /// The error for a last token that is not `what`.
    pub fn expected(&self, what: &str) -> Error {
        let line = 1 + memchr::memchr_iter(b'\n', &self.text[..self.start]).count();
        let token = &self.text[self.start..self.at.min(self.start + 40)];
        if token.is_empty() {
            let message = format!("the PTX is cut off in line {line}: expected {what}");
            return Error::new(ErrorKind::CutOff, self.start, message);
        }
        let found = token.escape_ascii();
        let message = format!("expected {what} in line {line} of the PTX, found '{found}'");
        Error::malformed(self.start, message)
    }

    /// Skips to the end of a block whose `{` has been taken. Blocks are nearly all of a file.
    pub fn skip_block(&mut self) -> Result<()> {
        let mut depth = 1usize;
        while depth > 0 {
            if self.next_quote <= self.at {
                self.next_quote = self.find(memchr(b'"', &self.text[self.at..]));
            }
            let before_quote = &self.text[self.at..self.next_quote];
            self.at = match memchr3(b'{', b'}', b'/', before_quote) {
                Some(distance) => self.at + distance,
                None => self.next_quote,
            };
            match self.next() {
                b"{" => depth += 1,
                b"}" => depth -= 1,
                b"" => return Err(self.expected("'}'")),
                _ => {}
            }
        }
        Ok(())
    }

    fn find(&self, distance: Option<usize>) -> usize {
        distance.map_or(self.text.len(), |distance| self.at + distance)
    }

    fn skip_blanks(&mut self) {
        loop {
            self.at = match &self.text[self.at..] {
                [byte, ..] if byte.is_ascii_whitespace() => self.at + 1,
                rest @ ([b'/', b'/', ..] | [b'#', ..]) => self.find(memchr(b'\n', rest)),
                [b'/', b'*', rest @ ..] => self.find(memmem::find(rest, b"*/").map(|end| end + 4)),
                _ => return,
            };
        }
    }
}

/// The length of the string that `text` starts with. PTX has no escapes.
fn string_len(text: &[u8]) -> usize {
    memchr2(b'"', b'\n', &text[1..]).map_or(text.len(), |end| end + 2)
}

pub(super) fn parse_integer(token: &[u8]) -> Option<u64> {
    let (digits, radix) = match token.strip_suffix(b"U").unwrap_or(token) {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        digits @ [b'0', ..] => (digits, 8),
        digits => (digits, 10),
    };
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}
