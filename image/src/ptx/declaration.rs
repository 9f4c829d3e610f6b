//! The two halves of the declaration of a parameter or a variable.

use super::lexer::Lexer;
use crate::{Result, Scalar, Space};

/// The directives before the name: `.align 8 .b8`.
#[derive(Default)]
pub(super) struct Specifiers {
    /// The type's letter: `b`, `u`, `s` or `f`.
    pub class: u8,
    pub bits: u32,
    /// The 4 of `.v4`.
    pub lanes: u64,
    stated_align: Option<u64>,
    is_pointer: bool,
    /// Set if the directives say more than `.global` did.
    pub space: Option<Space>,
}

impl Specifiers {
    pub fn read(lexer: &mut Lexer) -> Result<Self> {
        let mut this = Self {
            lanes: 1,
            ..Self::default()
        };
        loop {
            match lexer.next() {
                b".align" => {
                    let align = lexer.integer()?;
                    if !align.is_power_of_two() {
                        return Err(lexer.expected("a power of two"));
                    }
                    // After `.ptr` it is the alignment of what is pointed to.
                    if !this.is_pointer {
                        this.stated_align = Some(align);
                    }
                }
                b".attribute" => this.read_attributes(lexer)?,
                b".ptr" => this.is_pointer = true,
                b".global" | b".const" | b".shared" | b".local" if this.is_pointer => {}
                b".v2" => this.lanes = 2,
                b".v4" => this.lanes = 4,
                b".v8" => this.lanes = 8,
                b".texref" | b".samplerref" => this.set_reference(Space::Texture),
                b".surfref" => this.set_reference(Space::Surface),
                [b'.', name @ ..] => {
                    (this.class, this.bits) =
                        parse_type(name).ok_or_else(|| lexer.expected("a type"))?;
                }
                _ if this.bits == 0 => return Err(lexer.expected("a type")),
                _ => break,
            }
        }
        lexer.back();
        Ok(this)
    }

    fn set_reference(&mut self, space: Space) {
        (self.class, self.bits, self.space) = (b'b', 64, Some(space));
    }

    /// `(.managed)` or `(.unified(1, 2))`
    fn read_attributes(&mut self, lexer: &mut Lexer) -> Result<()> {
        lexer.expect("(")?;
        let mut depth = 1usize;
        while depth > 0 {
            match lexer.next() {
                b"(" => depth += 1,
                b")" => depth -= 1,
                b".managed" => self.space = Some(Space::Managed),
                b"" => return Err(lexer.expected("')'")),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn element_size(&self) -> u64 {
        u64::from(self.bits / 8) * self.lanes
    }

    pub fn align(&self) -> u64 {
        self.stated_align.unwrap_or(1).max(self.element_size())
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.class {
            _ if self.lanes > 1 => None,
            _ if self.is_pointer && self.bits == 64 => Some(Scalar::Pointer),
            b'u' => Some(Scalar::Integer(self.bits)),
            b's' => Some(Scalar::Signed(self.bits)),
            b'f' => Some(Scalar::Float(self.bits)),
            _ => Some(Scalar::Bits(self.bits)),
        }
    }
}

fn parse_type(name: &[u8]) -> Option<(u8, u32)> {
    Some(match name {
        b"pred" => (b'b', 8),
        b"bf16" => (b'b', 16),
        b"f16x2" | b"bf16x2" => (b'b', 32),
        b"b128" => (b'b', 128),
        [class @ (b'b' | b'u' | b's'), b'8'] => (*class, 8),
        [class @ (b'b' | b'u' | b's' | b'f'), bits @ ..] => match bits {
            b"16" => (*class, 16),
            b"32" => (*class, 32),
            b"64" => (*class, 64),
            _ => return None,
        },
        _ => return None,
    })
}

/// The name and any dimensions: `taps[4][16]`.
pub(super) struct Declarator<'a> {
    pub name: &'a [u8],
    pub rank: usize,
    /// The product of the dimensions that are given.
    pub count: u64,
    /// Whether the first dimension is left to the initializer.
    pub is_unsized: bool,
}

impl<'a> Declarator<'a> {
    pub fn read(lexer: &mut Lexer<'a>) -> Result<Self> {
        let mut this = Self {
            name: name(lexer)?,
            rank: 0,
            count: 1,
            is_unsized: false,
        };
        while lexer.eat(b"[") {
            this.rank += 1;
            if this.rank == 1 && lexer.eat(b"]") {
                this.is_unsized = true;
                continue;
            }

            let count = this.count.checked_mul(lexer.integer()?);
            this.count = count.ok_or_else(|| lexer.expected("a smaller dimension"))?;
            lexer.expect("]")?;
        }
        Ok(this)
    }
}

pub(super) fn name<'a>(lexer: &mut Lexer<'a>) -> Result<&'a [u8]> {
    match lexer.next() {
        name @ [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'%' | 0x80.., ..] => Ok(name),
        _ => Err(lexer.expected("a name")),
    }
}
