//! What follows the `=` of a variable.

use super::declaration::{Declarator, Specifiers};
use super::lexer::{Lexer, parse_integer};
use crate::limits::Budget;
use crate::{Initial, Result};

pub(super) struct Initializer {
    /// The number of items in the outermost braces.
    pub outer_count: u64,
    pub initial: Initial,
}

pub(super) fn skip(lexer: &mut Lexer) -> Result<()> {
    match lexer.eat(b"{") {
        true => lexer.skip_block(),
        false => skip_expression(lexer).map(drop),
    }
}

pub(super) fn read(
    lexer: &mut Lexer,
    specifiers: &Specifiers,
    declarator: &Declarator,
    budget: &Budget,
) -> Result<Initializer> {
    let width = specifiers.bits as usize / 8;
    let (mut bytes, mut outer_count, mut depth) = (Vec::new(), 0, 0usize);
    let (mut is_known, mut is_nested) = (true, false);
    loop {
        outer_count += u64::from(depth == 1);
        if lexer.eat(b"{") {
            is_nested |= depth > 0;
            depth += 1;
            continue;
        }
        let value = read_literal(lexer, specifiers);
        let has_more = skip_expression(lexer)?;
        is_known &= value.is_some() && !has_more;
        budget.metadata.spend(width as u64)?;
        bytes.extend(&value.unwrap_or(0).to_le_bytes()[..width]);
        while depth > 0 && lexer.eat(b"}") {
            depth -= 1;
        }
        if depth == 0 {
            break;
        }
        lexer.expect(",")?;
    }
    let rows = if declarator.is_unsized {
        outer_count
    } else {
        1
    };
    let size = (specifiers.element_size().saturating_mul(declarator.count)).saturating_mul(rows);
    // A short inner list leaves a gap. Compilers write none, so gaps are not worked out.
    let fits = bytes.len() as u64 == size || (!is_nested && (bytes.len() as u64) < size);
    Ok(Initializer {
        outer_count,
        initial: match is_known && fits {
            true => Initial::of(&bytes),
            false => Initial::Unknown,
        },
    })
}

/// Takes a number, with any sign, and gives its bits.
fn read_literal(lexer: &mut Lexer, specifiers: &Specifiers) -> Option<i128> {
    let is_negative = lexer.eat(b"-");
    let token = lexer.next();
    if !token.first().is_some_and(u8::is_ascii_digit) {
        lexer.back();
        return None;
    }
    let text = str::from_utf8(token).ok()?;
    if specifiers.class != b'f' {
        let value = i128::from(parse_integer(token)?);
        return Some(if is_negative { -value } else { value });
    }
    let hex = || u64::from_str_radix(&text[2..], 16).ok();
    let bits = match (token.get(1).map(u8::to_ascii_lowercase), specifiers.bits) {
        (Some(b'f'), 32) | (Some(b'd'), 64) => hex()?,
        (_, 32) => (text.parse::<f64>().ok()? as f32).to_bits().into(),
        (_, 64) => text.parse::<f64>().ok()?.to_bits(),
        _ => return None,
    };
    Some(i128::from(bits) ^ (i128::from(is_negative) << (specifiers.bits - 1)))
}

/// Skips to the end of one value, and tells whether there was anything to skip.
fn skip_expression(lexer: &mut Lexer) -> Result<bool> {
    let mut skipped = false;
    loop {
        match lexer.next() {
            b"," | b"}" | b";" => break,
            b"" => return Err(lexer.expected("';'")),
            _ => skipped = true,
        }
    }
    lexer.back();
    Ok(skipped)
}
