//! Reads the module-level declarations of PTX (NVIDIA's "Parallel Thread Execution ISA").

mod declaration;
mod initializer;
mod lexer;

use declaration::{Declarator, Specifiers};
use lexer::Lexer;

use crate::fatbin::Sm;
use crate::limits::Budget;
use crate::{Image, Initial, Kernel, Kind, Param, Result, Space, Variable};

pub(crate) struct PtxHeader {
    pub version: (u16, u16),
    pub sm: Sm,
}

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

fn lexer(text: &[u8]) -> Lexer<'_> {
    Lexer::new(text, text.len() - without_bom(text).len())
}

pub(crate) fn is_ptx(bytes: &[u8]) -> bool {
    lexer(bytes).starts_with(b".version")
}

pub(crate) fn header(text: &[u8]) -> Result<PtxHeader> {
    read_header(&mut lexer(text))
}

fn read_header(lexer: &mut Lexer) -> Result<PtxHeader> {
    lexer.expect(".version")?;
    let parse_version = |token| {
        let (major, minor) = str::from_utf8(token).ok()?.split_once('.')?;
        Some((major.parse().ok()?, minor.parse().ok()?))
    };
    let version = parse_version(lexer.next()).ok_or_else(|| lexer.expected("a version"))?;
    lexer.expect(".target")?;
    loop {
        // Options such as `debug` can come before the architecture.
        if let Some(sm) = str::from_utf8(lexer.next()).ok().and_then(Sm::parse) {
            return Ok(PtxHeader { version, sm });
        }
        let error = lexer.clone();
        if !lexer.eat(b",") {
            return Err(error.expected("an architecture"));
        }
    }
}

pub(crate) fn read(text: &[u8], budget: &Budget) -> Result<Image> {
    let lexer = &mut lexer(text);
    let mut image = Image::new(Kind::Ptx, read_header(lexer)?.sm.to_string(), text.len());
    let mut is_extern = false;
    loop {
        let token = lexer.next();
        match token {
            b"" => return Ok(image),
            b".entry" => image.kernels.extend(read_kernel(lexer, budget)?),
            b".func" => drop(skip_to_end_of_function(lexer)?),
            b".global" | b".const" | b".tex" => {
                let space = match token {
                    b".global" => Space::Device,
                    b".const" => Space::Constant,
                    _ => Space::Texture,
                };
                let count = image.variables.len();
                read_variables(lexer, space, &mut image.variables, budget)?;
                if is_extern {
                    image.variables.truncate(count);
                }
            }
            b"{" => lexer.skip_block()?,
            _ => {}
        }
        is_extern = token == b".extern";
    }
}

/// What follows `.entry`. A kernel that is only declared gives `None`.
fn read_kernel(lexer: &mut Lexer, budget: &Budget) -> Result<Option<Kernel>> {
    let name = budget.name::<Kernel>(declaration::name(lexer)?)?;
    let (mut params, mut end) = (Vec::new(), 0u64);
    if lexer.eat(b"(") && !lexer.eat(b")") {
        loop {
            lexer.expect(".param")?;
            let specifiers = Specifiers::read(lexer)?;
            let declarator = Declarator::read(lexer)?;
            let align = specifiers.align();
            let size = specifiers.element_size().checked_mul(declarator.count);
            let offset = end.checked_next_multiple_of(align);
            let place = offset
                .zip(size)
                .filter(|(a, b)| a.checked_add(*b).is_some());
            let (offset, size) = place.ok_or_else(|| lexer.expected("a smaller parameter"))?;
            end = offset + size;
            budget.items::<Param>(1)?;
            params.push(Param {
                offset,
                size,
                align: Some(align),
                ty: specifiers.scalar().filter(|_| declarator.rank == 0),
            });
            if !lexer.eat(b",") {
                break;
            }
        }
        lexer.expect(")")?;
    }
    Ok(skip_to_end_of_function(lexer)?.then_some(Kernel {
        name,
        params,
        param_base: 0,
    }))
}

/// Skips the rest of a function, and tells whether it has a body.
fn skip_to_end_of_function(lexer: &mut Lexer) -> Result<bool> {
    let mut in_pragma = false;
    loop {
        match lexer.next() {
            b"{" => return lexer.skip_block().map(|()| true),
            b".pragma" => in_pragma = true,
            b";" if in_pragma => in_pragma = false,
            // LLVM ends a declaration with `;`, but ptxas does not insist.
            b";" => return Ok(false),
            b".entry" | b".func" | b".extern" => {
                lexer.back();
                return Ok(false);
            }
            b"" => return Err(lexer.expected("a function's body")),
            _ => {}
        }
    }
}

/// What follows `.global` or `.const`.
fn read_variables(
    lexer: &mut Lexer,
    space: Space,
    variables: &mut Vec<Variable>,
    budget: &Budget,
) -> Result<()> {
    let specifiers = Specifiers::read(lexer)?;
    let space = specifiers.space.unwrap_or(space);
    loop {
        let declarator = Declarator::read(lexer)?;
        let is_managed = space == Space::Managed;
        let mut count = Some(declarator.count);
        let mut initial = is_managed.then(|| Initial::of(b""));
        if lexer.eat(b"=") {
            if is_managed || declarator.is_unsized {
                let value = initializer::read(lexer, &specifiers, &declarator, budget)?;
                if declarator.is_unsized {
                    count = declarator.count.checked_mul(value.outer_count);
                }
                initial = is_managed.then_some(value.initial);
            } else {
                initializer::skip(lexer)?;
            }
        }
        let size = match space {
            Space::Texture | Space::Surface => Some(0),
            _ => count.and_then(|count| count.checked_mul(specifiers.element_size())),
        };
        variables.push(Variable {
            name: budget.name::<Variable>(declarator.name)?,
            size: size.ok_or_else(|| lexer.expected("a smaller variable"))?,
            space,
            align: specifiers.align(),
            ty: specifiers.scalar(),
            initial: initial.unwrap_or(Initial::Unknown),
        });
        if !lexer.eat(b",") {
            return lexer.expect(";");
        }
    }
}
