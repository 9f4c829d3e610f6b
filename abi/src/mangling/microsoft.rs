//! Renames a function in an MSVC name.
//!
//! The kernel's identifier comes first, so it is easy to find. But MSVC writes a repeated
//! identifier as a digit, by spelling: in `blur::blur` the namespace is a `0`, and once the
//! kernel is renamed it must be spelled out, which renumbers every identifier after it.

use std::mem;
use std::ops::Range;

use super::PREFIX;
use super::cursor::Cursor;

pub(super) fn stub_name(symbol: &str) -> Option<String> {
    let mut reader = Reader {
        c: Cursor::new(symbol),
        names: Names::default(),
        edits: Vec::new(),
    };
    let is_template = reader.c.eat("??$");
    if !is_template {
        reader.c.expect("?")?;
    }
    let start = reader.c.position();
    let own = reader.identifier().filter(|own| !own.starts_with('?'))?;
    reader.c.peek()?;
    if reader.c.rest().contains(&b'0') {
        reader.names.read.push(own);
        // The stub's own identifier takes the digit 0, and matches no other.
        reader.names.written.push(PREFIX);
        // A template and its arguments number their identifiers apart from the rest.
        if is_template {
            reader.template_args()?;
        } else {
            reader.scopes()?;
            reader.signature()?;
        }
    }

    let mut stub = [&symbol[..start], PREFIX].concat();
    let mut copied = start;
    for (range, text) in reader.edits {
        stub.extend([symbol.get(copied..range.start)?, text]);
        copied = range.end;
    }
    Some(stub + symbol.get(copied..)?)
}

/// The identifiers that the ten digits stand for, each with its final `@`.
#[derive(Default)]
struct Names<'a> {
    /// In the kernel's name.
    read: Vec<&'a str>,
    /// In the stub's.
    written: Vec<&'a str>,
}

/// The digit for `name` if it has one; otherwise it gets the next, while they last.
fn digit_for<'a>(table: &mut Vec<&'a str>, name: &'a str) -> Option<&'static str> {
    let index = table.iter().position(|&known| known == name);
    if index.is_none() && table.len() < 10 {
        table.push(name);
    }
    index.map(|index| &"0123456789"[index..=index])
}

struct Reader<'a> {
    c: Cursor<'a>,
    names: Names<'a>,
    /// What the stub's name has in place of these parts of the kernel's, in order.
    edits: Vec<(Range<usize>, &'a str)>,
}

impl<'a> Reader<'a> {
    /// Every cycle in the grammar passes through here.
    fn nested(&mut self, production: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.c.descend()?;
        production(self)?;
        self.c.ascend();
        Some(())
    }

    fn identifier(&mut self) -> Option<&'a str> {
        let start = self.c.position();
        self.c.take_while(|&byte| byte != b'@').first()?;
        self.c.expect("@")?;
        self.c.since(start)
    }

    fn number(&mut self) -> Option<u64> {
        self.c.eat("?");
        if self.c.peek()?.is_ascii_digit() {
            return Some(u64::from(self.c.byte()? - b'0') + 1);
        }
        let nibbles = self.c.take_while(|byte| matches!(byte, b'A'..=b'P'));
        self.c.expect("@")?;
        Some(
            nibbles
                .iter()
                .fold(0, |n, &nibble| n << 4 | u64::from(nibble - b'A')),
        )
    }

    /// An identifier, a template instance, or the digit for one.
    fn component(&mut self) -> Option<()> {
        let start = self.c.position();
        let name = if self.c.peek()?.is_ascii_digit() {
            *self.names.read.get(usize::from(self.c.byte()? - b'0'))?
        } else if self.c.eat("?$") {
            self.template_instance()?;
            self.c.since(start)?
        } else {
            self.identifier()?
        };
        digit_for(&mut self.names.read, name);
        let written = digit_for(&mut self.names.written, name).unwrap_or(name);
        if written != self.c.since(start)? {
            self.edits.push((start..self.c.position(), written));
        }
        Some(())
    }

    fn template_instance(&mut self) -> Option<()> {
        let outer = mem::take(&mut self.names);
        self.nested(|reader| reader.own_name().and_then(|()| reader.template_args()))?;
        self.names = outer;
        Some(())
    }

    /// The unqualified name of a function, variable or template.
    fn own_name(&mut self) -> Option<()> {
        if self.c.eat("?$") {
            self.template_instance()
        } else if self.c.eat_any(&["?__", "?_", "?"]) {
            // An operator's code.
            self.c.byte().map(drop)
        } else {
            self.component()
        }
    }

    fn scopes(&mut self) -> Option<()> {
        while !self.c.eat("@") {
            if matches!(self.c.rest(), [b'?', b'0'..=b'9' | b'B'..=b'P', ..]) {
                // A block of a function.
                self.number()?;
                self.c.expect("?")?;
                self.symbol()?;
            } else if self.c.eat("?A") {
                // Clang gives an anonymous namespace no digit.
                self.identifier()?;
            } else {
                self.component()?;
            }
        }
        Some(())
    }

    fn qualified_name(&mut self) -> Option<()> {
        self.component()?;
        self.scopes()
    }

    fn symbol(&mut self) -> Option<()> {
        self.c.expect("?")?;
        self.nested(|reader| {
            reader.own_name()?;
            reader.scopes()?;
            reader.signature()
        })
    }

    /// What follows the name of a function or variable.
    fn signature(&mut self) -> Option<()> {
        match self.c.byte()? {
            b'9' => Some(()),
            b'0'..=b'4' => self.ty().and_then(|()| self.qualifiers()),
            b'Y' | b'C' | b'K' | b'S' => self.function_type(),
            b'A' | b'E' | b'I' | b'M' | b'Q' | b'U' => self.method_type(),
            _ => None,
        }
    }

    fn qualifiers(&mut self) -> Option<()> {
        self.c.take_while(|byte| b"EFGHI".contains(byte));
        match self.c.byte()? {
            b'A'..=b'D' => Some(()),
            // Of a data member, whose class follows.
            b'Q'..=b'T' => self.qualified_name(),
            _ => None,
        }
    }

    fn method_type(&mut self) -> Option<()> {
        self.qualifiers()?;
        self.function_type()
    }

    fn function_type(&mut self) -> Option<()> {
        let _convention = self.c.byte()?;
        if !self.c.eat("@") {
            self.ty()?;
        }
        while !self.c.eat_any(&["X", "@", "Z"]) {
            self.ty()?;
        }
        self.c.eat_any(&["Z", "_E"]).then_some(())
    }

    fn template_args(&mut self) -> Option<()> {
        while !self.c.eat("@") {
            if self.c.eat("$M") {
                self.ty()?;
                self.template_value()?;
            } else if self.c.eat("$$Y") {
                self.qualified_name()?;
            } else if !self.c.eat_any(&["$$V", "$$Z", "$S"]) {
                match self.c.rest() {
                    [b'$', kind, ..] if *kind != b'$' => {
                        self.c.byte()?;
                        self.template_value()?;
                    }
                    _ => self.ty()?,
                }
            }
        }
        Some(())
    }

    fn template_value(&mut self) -> Option<()> {
        match self.c.byte()? {
            b'0' => self.number().map(drop),
            b'1' | b'E' => self.symbol(),
            _ => None,
        }
    }

    fn ty(&mut self) -> Option<()> {
        self.nested(|reader| {
            if reader.c.eat_any(&["$$C", "?"]) {
                return match reader.c.peek()? {
                    // `auto`, which is written as a name.
                    b'<' | b'0'..=b'9' => reader.qualified_name(),
                    _ => reader.qualifiers().and_then(|()| reader.ty()),
                };
            }
            reader.c.eat("$$B");
            if reader.c.eat("$$T") {
                return Some(());
            }
            reader.c.eat("$$");
            reader.unqualified_type()
        })
    }

    fn unqualified_type(&mut self) -> Option<()> {
        match self.c.byte()? {
            b'0'..=b'9' | b'C'..=b'O' | b'X' => Some(()),
            b'_' => self.c.byte().map(drop),
            b'T' | b'U' | b'V' => self.qualified_name(),
            b'W' => self.c.expect("4").and_then(|()| self.qualified_name()),
            b'A' | b'P'..=b'S' => {
                if self.c.eat("6") {
                    self.function_type()
                } else if self.c.eat("8") {
                    self.qualified_name().and_then(|()| self.method_type())
                } else {
                    self.qualifiers().and_then(|()| self.ty())
                }
            }
            b'Y' => {
                for _dimension in 0..self.number()? {
                    self.number()?;
                }
                self.ty()
            }
            _ => None,
        }
    }
}
