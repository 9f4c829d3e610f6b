//! Finds a function's own identifier in an Itanium C++ ABI name.
//!
//! Substitutions are numbered by entity, not by spelling, so nothing else in the name changes.
//! Reaching the identifier can mean stepping over template arguments, and through a lambda's
//! enclosing function those can hold any type or expression. Each function below steps over the
//! production of the ABI's grammar that it is named after.

use super::PREFIX;
use super::cursor::Cursor;

pub(super) fn stub_name(symbol: &str) -> Option<String> {
    let c = &mut Cursor::new(symbol);
    c.expect("_Z")?;
    let own = match c.peek()? {
        b'N' | b'Z' => name(c),
        _ => unscoped_name(c),
    }??;
    // A function's parameters follow its name.
    c.peek()?;
    let (before, after) = (symbol.get(..own.start)?, symbol.get(own.text..)?);
    let length = (PREFIX.len() + own.length).to_string();
    Some([before, &length, PREFIX, after].concat())
}

/// Where a `<source-name>` lies: its length in decimal, and then its text.
struct Identifier {
    start: usize,
    text: usize,
    length: usize,
}

/// The identifier with which a name ends. Operators, constructors and closures have none.
type LastIdentifier = Option<Identifier>;

type Production = fn(&mut Cursor) -> Option<()>;

/// Any number of `item`, and then `end`.
fn list(c: &mut Cursor, item: Production, end: &str) -> Option<()> {
    while !c.eat(end) {
        item(c)?;
    }
    Some(())
}

/// Every cycle in the grammar passes through here.
fn nested<T>(c: &mut Cursor, production: impl FnOnce(&mut Cursor) -> Option<T>) -> Option<T> {
    c.descend()?;
    let found = production(c)?;
    c.ascend();
    Some(found)
}

/// An index, a size or a level, through the `_` that ends it.
fn index(c: &mut Cursor) -> Option<()> {
    c.take_while(u8::is_ascii_alphanumeric);
    c.expect("_")
}

fn source_name(c: &mut Cursor) -> Option<Identifier> {
    let start = c.position();
    c.take_while(u8::is_ascii_digit);
    let length = c.since(start)?.parse().ok().filter(|&length| length > 0)?;
    let text = c.position();
    c.take(length)?;
    c.since(text)?;
    Some(Identifier {
        start,
        text,
        length,
    })
}

fn name(c: &mut Cursor) -> Option<LastIdentifier> {
    nested(c, |c| {
        if c.eat("N") {
            return nested_name(c);
        }
        if c.eat("Z") {
            return local_name(c);
        }
        let last = component(c)?;
        template_args(c)?;
        Some(last)
    })
}

fn nested_name(c: &mut Cursor) -> Option<LastIdentifier> {
    c.take_while(|qualifier| b"rVKROH".contains(qualifier));
    loop {
        let last = component(c)?;
        template_args(c)?;
        // `M` follows a variable whose initializer holds a lambda.
        if !c.eat("M") && c.eat("E") {
            return Some(last);
        }
    }
}

fn local_name(c: &mut Cursor) -> Option<LastIdentifier> {
    encoding(c)?;
    if c.eat("d") {
        index(c)?;
    }
    let last = name(c)?;
    // The discriminator.
    match c.rest() {
        [b'_', b'0'..=b'9', ..] => drop(c.take(2)),
        [b'_', b'_', ..] => c.take(2).and_then(|_| index(c))?,
        _ => {}
    }
    Some(last)
}

/// The name and signature of a function or variable, through the `E` that follows them.
fn encoding(c: &mut Cursor) -> Option<()> {
    name(c)?;
    list(c, signature_item, "E")
}

fn signature_item(c: &mut Cursor) -> Option<()> {
    if c.eat("Q") {
        expression(c)
    } else if at_template_param_decl(c) {
        template_param_decl(c)
    } else {
        ty(c)
    }
}

/// One step of a qualified name.
fn component(c: &mut Cursor) -> Option<LastIdentifier> {
    match c.rest() {
        [b'S', b'a' | b'b' | b's' | b'i' | b'o' | b'd', ..] => drop(c.take(2)),
        [b'S', b't', ..] => return unscoped_name(c),
        [b'T', b'L', ..] => index(c).and_then(|()| index(c))?,
        [b'S' | b'T', ..] => index(c)?,
        [b'D', b't' | b'T', ..] => ty(c)?,
        _ => return unscoped_name(c),
    }
    Some(None)
}

fn unscoped_name(c: &mut Cursor) -> Option<LastIdentifier> {
    c.eat("St");
    // Modules, then the marks of a constrained friend and of internal linkage.
    while c.eat_any(&["WP", "W"]) {
        source_name(c)?;
    }
    c.eat_any(&["F", "L"]);
    let mut last = None;
    if c.peek()?.is_ascii_digit() {
        last = Some(source_name(c)?);
    } else {
        match c.take(2)? {
            b"Ut" => index(c)?,
            b"Ul" => list(c, signature_item, "E").and_then(|()| index(c))?,
            b"cv" => ty(c)?,
            b"li" => source_name(c).map(drop)?,
            [b'C' | b'D', b'0'..=b'5'] | [b'a'..=b'z', _] => {}
            _ => return None,
        }
    }
    while c.eat("B") {
        source_name(c)?;
    }
    Some(last)
}

/// Template arguments, if any come next.
fn template_args(c: &mut Cursor) -> Option<()> {
    if c.eat("I") {
        list(c, template_arg, "E")?;
    }
    Some(())
}

fn template_arg(c: &mut Cursor) -> Option<()> {
    nested(c, |c| {
        if c.eat("X") {
            list(c, expression, "E")
        } else if c.eat("J") {
            list(c, template_arg, "E")
        } else if c.peek()? == b'L' {
            expression(c)
        } else {
            signature_item(c)
        }
    })
}

fn at_template_param_decl(c: &Cursor) -> bool {
    matches!(c.rest(), [b'T', b'y' | b'k' | b'n' | b't' | b'p', ..])
}

fn template_param_decl(c: &mut Cursor) -> Option<()> {
    nested(c, |c| match c.take(2)? {
        b"Tk" | b"Tn" => ty(c),
        b"Tt" => list(c, signature_item, "E"),
        _ => Some(()),
    })
}

fn ty(c: &mut Cursor) -> Option<()> {
    // Qualifiers, pointers, references and pack expansions only wrap the type that follows.
    while !c
        .take_while(|wrapper| b"rVKPROCG".contains(wrapper))
        .is_empty()
        || c.eat_any(&["Dp", "Do", "Dx", "Ts", "Tu", "Te"])
    {}
    nested(c, |c| match c.rest() {
        [b'0'..=b'9' | b'N' | b'Z' | b'S' | b'T' | b'W', ..] | [b'U', b'l' | b't', ..] => {
            name(c).map(drop)
        }
        _ => match c.byte()? {
            b'u' => simple_id(c),
            b'a'..=b'z' => Some(()),
            b'U' => simple_id(c).and_then(|()| ty(c)),
            b'M' => ty(c).and_then(|()| ty(c)),
            b'A' => dimension(c).and_then(|()| ty(c)),
            b'F' => function_type(c),
            b'D' => extended_type(c),
            _ => None,
        },
    })
}

fn function_type(c: &mut Cursor) -> Option<()> {
    c.eat("Y");
    while !c.eat_any(&["E", "RE", "OE"]) {
        ty(c)?;
    }
    Some(())
}

/// A type that begins with `D`, after that letter.
fn extended_type(c: &mut Cursor) -> Option<()> {
    match c.byte()? {
        b't' | b'T' => list(c, expression, "E"),
        b'O' => list(c, expression, "E").and_then(|()| ty(c)),
        b'v' => dimension(c).and_then(|()| ty(c)),
        b'B' | b'U' => dimension(c),
        b'k' | b'K' => ty(c),
        b'F' => {
            c.take_while(u8::is_ascii_digit);
            c.byte().map(drop)
        }
        b'a'..=b'z' => Some(()),
        _ => None,
    }
}

fn dimension(c: &mut Cursor) -> Option<()> {
    if c.take_while(u8::is_ascii_digit).is_empty() && c.peek()? != b'_' {
        expression(c)?;
    }
    c.expect("_")
}

fn simple_id(c: &mut Cursor) -> Option<()> {
    source_name(c)?;
    template_args(c)
}

fn expression(c: &mut Cursor) -> Option<()> {
    c.eat("gs");
    nested(c, |c| match c.rest() {
        [b'L', ..] => literal(c),
        [b'T' | b'0'..=b'9', ..] => name(c).map(drop),
        [b'f', b'p', b'T', ..] => c.take(3).map(drop),
        [b'f', b'p', ..] | [b'f', b'L', b'0'..=b'9', ..] => index(c),
        [b'u', ..] => c
            .take(1)
            .and_then(|_| source_name(c))
            .and_then(|_| list(c, template_arg, "E")),
        _ => operation(c),
    })
}

fn literal(c: &mut Cursor) -> Option<()> {
    if c.eat("L_Z") {
        return encoding(c);
    }
    c.expect("L")?;
    ty(c)?;
    c.take_while(|&digit| digit != b'E');
    c.expect("E")
}

/// An operator's code and its operands.
fn operation(c: &mut Cursor) -> Option<()> {
    let operands = |c: &mut Cursor, count| (0..count).try_for_each(|_| expression(c));
    match c.take(2)? {
        b"sr" => qualified_unresolved_name(c),
        b"on" => name(c).map(drop),
        b"st" | b"at" | b"ti" | b"dn" => ty(c),
        b"cl" | b"cp" | b"il" => list(c, expression, "E"),
        b"sP" => list(c, template_arg, "E"),
        b"tl" => ty(c).and_then(|()| list(c, expression, "E")),
        b"dc" | b"sc" | b"cc" | b"rc" => ty(c).and_then(|()| expression(c)),
        b"cv" => {
            ty(c)?;
            if c.eat("_") {
                list(c, expression, "E")
            } else {
                expression(c)
            }
        }
        // A part of an object, as a template argument: its type, the object and an offset.
        b"so" => {
            ty(c).and_then(|()| expression(c))?;
            c.take_while(|&byte| byte != b'E');
            c.expect("E")
        }
        b"fl" | b"fr" => c.take(2).and_then(|_| operands(c, 1)),
        b"fL" | b"fR" => c.take(2).and_then(|_| operands(c, 2)),
        b"pp" | b"mm" => {
            c.eat("_");
            expression(c)
        }
        b"ps" | b"ng" | b"ad" | b"de" | b"co" | b"nt" | b"sz" | b"az" | b"nx" | b"sZ" | b"sp"
        | b"te" | b"tw" | b"dl" | b"da" => operands(c, 1),
        b"pl" | b"mi" | b"ml" | b"dv" | b"rm" | b"an" | b"or" | b"eo" | b"ls" | b"rs" | b"aS"
        | b"pL" | b"mI" | b"mL" | b"dV" | b"rM" | b"aN" | b"oR" | b"eO" | b"lS" | b"rS" | b"eq"
        | b"ne" | b"lt" | b"gt" | b"le" | b"ge" | b"ss" | b"aa" | b"oo" | b"cm" | b"pm" | b"ds"
        | b"ix" | b"dt" | b"pt" | b"di" | b"dx" => operands(c, 2),
        b"qu" | b"dX" => operands(c, 3),
        _ => None,
    }
}

/// What follows `sr`: a scope, and a name to look up in it.
fn qualified_unresolved_name(c: &mut Cursor) -> Option<()> {
    if c.peek()?.is_ascii_digit() {
        list(c, simple_id, "E")?;
    } else {
        ty(c)?;
    }
    expression(c)
}
