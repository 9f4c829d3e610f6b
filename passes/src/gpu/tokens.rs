//! A token is a stream, and each stream has one owner, which destroys it.
//!
//! An operation goes on in the stream of its first dependency, so that a whole chain of tokens
//! becomes one value. That value's block destroys the stream after the last use. A loop, a yield or
//! a return takes it over if that is the last use, and otherwise gets a fork. A function borrows its
//! parameters. Where a branch or a select hides the last use, the function keeps the stream in a slot
//! until it returns.

use super::{CAST, operations, site::Calls};
use crate::builder::Builder;
use rcir_support::{
    Failed,
    ir::{self, AttributeExt, Block, Location, Op, Type, Value, ValueExt, ValueLike},
};

/// What an operation does with a token that it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Borrows,
    Consumes,
    /// It goes on under another name.
    Aliases,
}

fn use_by(op: Op) -> Option<Use> {
    Some(match op.name() {
        "func.call" => Use::Borrows,
        "func.return" | "scf.yield" | "scf.condition" | "scf.for" | "scf.while" | "scf.if"
        | "scf.index_switch" | "scf.execute_region" | "affine.for" | "affine.if"
        | "affine.yield" => Use::Consumes,
        "cf.br" | "cf.cond_br" | "cf.switch" | "arith.select" | CAST => Use::Aliases,
        _ => return None,
    })
}

pub fn function_of(op: Op<'_>) -> Option<Op<'_>> {
    op.ancestors()
        .find(|op| matches!(op.name(), "func.func" | "llvm.func"))
}

struct Stream<'c> {
    value: Value<'c>,
    block: Block<'c>,
    cause: Location<'c>,
    is_owned: bool,
}

/// Every value that starts a chain of tokens.
pub struct Tokens<'c>(Vec<Stream<'c>>);

impl<'c> Tokens<'c> {
    /// Makes each token among `all` the operations a pointer.
    pub fn retype(b: &Builder<'c>, all: &[Op<'c>]) -> Result<Self, Failed> {
        let is_token = |value: &Value| ir::is_gpu_token(value.r#type());
        let (mut streams, mut values) = (Vec::new(), Vec::new());
        for &op in all {
            let (cause, known_use, start) = (op.location(), use_by(op), values.len());
            if operations::is_known(op) {
                values.extend(op.results().filter(is_token));
                continue;
            }
            for value in op.results().filter(is_token) {
                let block = op.block().expect("it is inside the module");
                streams.push(Stream {
                    value,
                    block,
                    cause,
                    is_owned: known_use != Some(Use::Aliases),
                });
                values.push(value);
            }
            for (block, is_entry) in op.blocks() {
                for value in block.arguments().into_iter().filter(is_token) {
                    streams.push(Stream {
                        value,
                        block,
                        cause,
                        is_owned: is_entry && op.name() != "func.func",
                    });
                    values.push(value);
                }
            }
            if op.name() == "func.func" {
                retype_function(b, op);
            } else if known_use.is_none()
                && (values.len() > start || op.operands().iter().any(is_token))
            {
                let why = if op.name().starts_with("gpu.") {
                    "has no lowering to host code"
                } else {
                    "cannot take or give a '!gpu.async.token'"
                };
                return Err(Failed::at(cause, format_args!("'{}' {why}", op.name())));
            }
        }
        values
            .into_iter()
            .for_each(|value| value.retype(b.types.ptr));
        Ok(Self(streams))
    }

    /// Adds a stream that was made for `op`.
    pub fn adopt(&mut self, value: Value<'c>, op: Op<'c>) {
        let block = op.block().expect("it is inside a function");
        self.0.push(Stream {
            value,
            block,
            cause: op.location(),
            is_owned: true,
        });
    }

    /// Forks and destroys the streams, once the operations on them are lowered.
    pub fn release(self, calls: &Calls<'_, 'c>) -> Result<(), Failed> {
        let mut slots = Vec::new();
        for stream in &self.0 {
            if let Some(slot) = stream.release(calls)? {
                slots.push((stream, slot));
            }
        }
        // After all the forks, some of which go in front of a return.
        for (stream, slot) in slots {
            let blocks = stream.function()?.blocks().into_iter();
            for exit in blocks
                .filter_map(|(block, _)| block.terminator())
                .filter(|op| op.name().ends_with(".return"))
            {
                calls.before(exit, stream.cause, calls.vendor(stream.cause)?, |site| {
                    site.empty(slot)
                });
            }
        }
        Ok(())
    }
}

fn retype_function<'c>(b: &Builder<'c>, function: Op<'c>) {
    let lists = function
        .attribute("function_type")
        .and_then(AttributeExt::held_type)
        .and_then(ir::signature);
    if let Some(lists) =
        lists.filter(|lists| lists.iter().flatten().any(|&ty| ir::is_gpu_token(ty)))
    {
        let convert = |ty: Type<'c>| {
            if ir::is_gpu_token(ty) {
                b.types.ptr
            } else {
                ty
            }
        };
        let [params, results] = lists.map(|list| list.into_iter().map(convert).collect::<Vec<_>>());
        function.set_attribute(
            "function_type",
            b.cx.type_attribute(b.cx.function_type(&params, &results)),
        );
    }
}

impl<'c> Stream<'c> {
    /// The first operation that can use it.
    fn start(&self) -> Op<'c> {
        let start = self
            .value
            .definition()
            .map_or(self.block.first_op(), Op::next);
        start.expect("a block ends with a terminator")
    }

    fn function(&self) -> Result<Op<'c>, Failed> {
        let terminator = self.block.terminator().and_then(function_of);
        terminator
            .ok_or_else(|| Failed::at(self.cause, "a '!gpu.async.token' must be inside a function"))
    }

    /// For each use, the operation of the stream's own block that it is in. `None` if it outlives that.
    fn holders(&self, uses: &[(Op<'c>, usize)]) -> Result<Option<Vec<Op<'c>>>, Failed> {
        let mut holders = Vec::with_capacity(uses.len());
        for &(user, _) in uses {
            let holder = user.ancestors().find(|op| op.block() == Some(self.block));
            if holder.is_some_and(|op| op.name() == "async.execute") {
                return Err(Failed::at(
                    user.location(),
                    "a '!gpu.async.token' cannot enter an 'async.execute'",
                ));
            }
            holders.push(holder.filter(|_| use_by(user) != Some(Use::Aliases)));
        }
        Ok(holders.into_iter().collect())
    }

    /// Gives the slot that holds the stream, if it needs one.
    fn release(&self, calls: &Calls<'_, 'c>) -> Result<Option<Value<'c>>, Failed> {
        let (uses, function) = (self.value.uses(), self.function()?);
        let is_consumer = |op| use_by(op) == Some(Use::Consumes);
        if !self.is_owned && !uses.iter().any(|&(user, _)| is_consumer(user)) {
            return Ok(None);
        }
        let vendor = calls.vendor(self.cause)?;
        let fork_for_consumers = |stream, except: Option<Op>| {
            for &(user, index) in uses
                .iter()
                .filter(|&&(user, _)| is_consumer(user) && Some(user) != except)
            {
                user.set_operand(
                    index,
                    calls.before(user, user.location(), vendor, |site| site.fork(stream)),
                );
            }
        };
        if !self.is_owned {
            fork_for_consumers(self.value, None);
            return Ok(None);
        }
        let Some(holders) = self.holders(&uses)? else {
            let entry = calls.b.before(
                function
                    .children()
                    .next()
                    .expect("a block ends with a terminator"),
            );
            let slot = entry.alloca(entry.int(32, 1), entry.types.ptr, 8);
            entry.store(slot, entry.null());
            let kept = calls.before(self.start(), self.cause, vendor, |site| {
                site.keep(slot, self.value)
            });
            uses.iter()
                .for_each(|&(user, index)| user.set_operand(index, kept));
            fork_for_consumers(kept, None);
            return Ok(Some(slot));
        };
        let last = holders
            .iter()
            .copied()
            .reduce(|a, b| if a.is_before(b) { b } else { a });
        let is_only_use = |op| {
            holders.iter().filter(|&&it| it == op).count() == 1
                && uses.iter().any(|&(user, _)| user == op)
        };
        let heir = last.filter(|&op| is_consumer(op) && is_only_use(op));
        fork_for_consumers(self.value, heir);
        if heir.is_none() {
            let next = last.map_or_else(|| self.start(), |op| op.next().unwrap_or(op));
            calls.before(next, self.cause, vendor, |site| {
                site.destroy_stream(self.value)
            });
        }
        Ok(None)
    }
}
