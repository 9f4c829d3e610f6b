//! Serves any number of register patterns on x86-64 with one function, so that the time to compile a
//! module does not grow with the variety of its signatures.
//!
//! A few lines of assembly save every argument register below the caller's stack arguments, which
//! makes one array of words. For each pattern a list of steps tells where in it each parameter is.

use super::{
    Lowering,
    arguments::{Argument, Entry, Pattern},
    launch::Launch,
    thunks::put,
};
use crate::{
    builder::{Binding, Comparison},
    runtime::Vendor,
};
use rcir_abi::{IrType, Passing};
use std::fmt::Write;

const INTEGER_REGISTERS: [&str; 6] = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
const VECTOR_REGISTERS: u64 = 8;
/// Indices of words: the vector registers take two each, and one word aligns the frame.
const FIRST_VECTOR: u64 = INTEGER_REGISTERS.len() as u64;
const FRAME_WORDS: u64 = FIRST_VECTOR + 2 * VECTOR_REGISTERS + 1;
const FIRST_ON_STACK: u64 = FRAME_WORDS + 1;

/// A step is two numbers. The first is a word's index, and the second says what to do with it.
const IN_PLACE: u64 = 0;
const POINTER_TO: u64 = 1;
/// Plus the index of the second word, for a struct that came in registers that are not neighbours.
const JOINED_WITH: u64 = 2;

/// Hands out registers and stack slots in the order of the System V ABI.
#[derive(Default)]
struct Words {
    integers: u64,
    vectors: u64,
    stack: u64,
}

impl Words {
    fn on_stack(&mut self, size: u64, align: u64) -> u64 {
        let start = self.stack.next_multiple_of(align.div_ceil(8));
        self.stack = start + size.div_ceil(8);
        FIRST_ON_STACK + start
    }

    fn of(&mut self, ty: &IrType) -> u64 {
        let (size, is_integer) = (ty.size(), matches!(ty, IrType::Int(_) | IrType::Pointer));
        if is_integer && self.integers + size.div_ceil(8) <= FIRST_VECTOR {
            self.integers += size.div_ceil(8);
            self.integers - size.div_ceil(8)
        } else if !is_integer && self.vectors < VECTOR_REGISTERS {
            self.vectors += 1;
            FIRST_VECTOR + 2 * (self.vectors - 1)
        } else {
            self.on_stack(size, size)
        }
    }

    fn step(&mut self, argument: &Argument) -> [u64; 2] {
        match &argument.passing {
            Passing::ByValue { size, align } => [self.on_stack(*size, *align), IN_PLACE],
            Passing::Indirect => [self.of(&IrType::Pointer), POINTER_TO],
            Passing::Direct(parts) => {
                let mut halves = [None; 2];
                parts
                    .iter()
                    .for_each(|part| halves[part.offset as usize / 8] = Some(self.of(&part.ty)));
                match (halves[0].unwrap_or(0), halves[1]) {
                    (low, Some(high)) if high != low + 1 => [low, JOINED_WITH + high],
                    (low, _) => [
                        low,
                        if argument.is_pointer_to {
                            POINTER_TO
                        } else {
                            IN_PLACE
                        },
                    ],
                }
            }
        }
    }
}

pub struct Interpreter<'l, 'a, 'c> {
    lowering: &'l Lowering<'a, 'c>,
    tag: &'l str,
    /// The functions in IR that the patterns so far have needed.
    functions: Vec<String>,
    trampolines: String,
    steps: String,
}

impl<'l, 'a, 'c> Interpreter<'l, 'a, 'c> {
    pub fn new(lowering: &'l Lowering<'a, 'c>, tag: &'l str) -> Self {
        Self {
            lowering,
            tag,
            functions: Vec::new(),
            trampolines: String::new(),
            steps: String::new(),
        }
    }

    /// Defines `name` as the code for `pattern`.
    pub fn add(&mut self, name: &str, vendor: &'static Vendor, pattern: &Pattern) {
        let role = if pattern.entry == Entry::Stub {
            "stub"
        } else {
            "launcher"
        };
        let function = format!("__{}_gather_{role}.{}", vendor.prefix, self.tag);
        put!(
            self.trampolines,
            "{name}:\nleaq .L{name}.steps(%rip),%r11\njmp {function}.save"
        );
        if !self.functions.contains(&function) {
            self.emit_function(&function, vendor, pattern);
            self.functions.push(function);
        }
        let mut words = Words::default();
        let steps: Vec<_> = pattern
            .arguments
            .iter()
            .map(|argument| words.step(argument))
            .collect();
        let steps = &steps[usize::from(pattern.entry == Entry::Launcher)..];
        // The loop runs at least once.
        let steps = if steps.is_empty() {
            &[[0, IN_PLACE]]
        } else {
            steps
        };
        _ = write!(self.steps, ".L{name}.steps:\n.short {}", steps.len());
        steps
            .as_flattened()
            .iter()
            .for_each(|number| _ = write!(self.steps, ",{number}"));
        self.steps.push('\n');
    }

    /// ```c
    /// gather(void *key, const uint16_t *steps, void **words) {
    ///   void *args[count], *joined[count][2];
    ///   for (each step) args[i] = &words[first], words[first], or joined[i] = {words[first], words[second]};
    ///   return launch(key, args, words[0] for a launcher);
    /// }
    /// ```
    fn emit_function(&self, name: &str, vendor: &'static Vendor, pattern: &Pattern) {
        let (lowering, b, types) = (self.lowering, &self.lowering.b, self.lowering.b.types);
        b.symbol(name, Binding::INTERNAL).function(
            pattern.result(b),
            &[types.ptr; 3],
            |body, params| {
                let (key, steps, words) = (params[0], params[1], params[2]);
                let number =
                    |address| body.cast("llvm.zext", body.load(types.i16, address), types.i64);
                let word = |index| body.index(words, types.ptr, index);
                let count = number(steps);
                let args = body.alloca(count, types.ptr, 16);
                let joined = body.alloca(count, b.cx.array_type(types.ptr, 2), 16);
                body.repeat(
                    [args, body.offset(steps, 2), joined],
                    body.index(args, types.ptr, count),
                    |[arg, step, pair]| {
                        let (first, action) = (word(number(step)), number(body.offset(step, 2)));
                        body.store(arg, first);
                        body.if_then(body.is_nonzero(action), || {
                            let low = body.load(types.ptr, first);
                            body.store(arg, low);
                            body.if_then(
                                body.compare(
                                    Comparison::NotEqual,
                                    action,
                                    body.int(64, POINTER_TO as i64),
                                ),
                                || {
                                    let second = word(body.binary(
                                        "llvm.sub",
                                        action,
                                        body.int(64, JOINED_WITH as i64),
                                    ));
                                    body.store(pair, low);
                                    body.store(body.offset(pair, 8), body.load(types.ptr, second));
                                    body.store(arg, pair);
                                },
                            );
                        });
                        [
                            body.offset(arg, 8),
                            body.offset(step, 4),
                            body.offset(pair, 16),
                        ]
                    },
                );
                let config =
                    (pattern.entry == Entry::Launcher).then(|| body.load(types.ptr, words));
                Launch {
                    lowering,
                    vendor,
                    key,
                    args,
                }
                .through_shared_code(body, config)
            },
        );
        lowering.keep(name);
    }

    /// Appends the assembly, inside a section of code.
    pub fn finish(self, out: &mut String) {
        if self.functions.is_empty() {
            return;
        }
        put!(out, ".cfi_startproc\n{}.cfi_endproc", self.trampolines);
        let frame = 8 * FRAME_WORDS;
        for function in &self.functions {
            put!(
                out,
                "{function}.save:\n.cfi_startproc\nsubq ${frame},%rsp\n.cfi_adjust_cfa_offset {frame}"
            );
            INTEGER_REGISTERS
                .iter()
                .zip(0..)
                .for_each(|(register, word)| put!(out, "movq %{register},{}(%rsp)", 8 * word));
            (0..VECTOR_REGISTERS)
                .for_each(|n| put!(out, "movaps %xmm{n},{}(%rsp)", 8 * (FIRST_VECTOR + 2 * n)));
            put!(
                out,
                "movq %r10,%rdi\nmovq %r11,%rsi\nmovq %rsp,%rdx\ncallq {function}"
            );
            put!(
                out,
                "addq ${frame},%rsp\n.cfi_adjust_cfa_offset -{frame}\nret\n.cfi_endproc"
            );
        }
        put!(
            out,
            ".pushsection .rodata.rcir_steps,\"a\",@progbits\n.p2align 1\n{}.popsection",
            self.steps
        );
    }
}
