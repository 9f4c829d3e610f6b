//! The code behind the thunks on x86-64, also in assembly.
//!
//! A module may have thousands of register patterns. In this form one takes a twentieth of the time
//! to compile, and the thunk's two instructions are won back: the runtime pops the configuration
//! straight into the launch's stack arguments.

use super::{
    Lowering,
    arguments::{Argument, Entry, Pattern},
    launch,
    thunks::put,
};
use crate::runtime::Vendor;
use rcir_abi::{IrType, Passing};
use std::{collections::BTreeMap, fmt::Write};

const INTEGER_REGISTERS: [&str; 6] = ["%rdi", "%rsi", "%rdx", "%rcx", "%r8", "%r9"];
const VECTOR_REGISTERS: usize = 8;

/// The frame starts with the launch's two stack arguments, the shared size and the stream.
const STREAM: u64 = 8;
const GRID: u64 = 16;
const BLOCK: u64 = 28;
const KEY: u64 = 40;
/// The array of pointers, after which come the parameters that arrived in registers.
const ARGS: u64 = 48;

/// Where a part of a parameter arrives.
enum Source {
    /// In so many integer registers from this one on.
    Integers(usize, usize),
    Vector(usize),
    /// This far into the caller's stack arguments.
    Stack(u64),
}

/// Hands out registers and stack slots in the order of the System V ABI.
#[derive(Default)]
struct Sources {
    integers: usize,
    vectors: usize,
    stack: u64,
}

impl Sources {
    fn on_stack(&mut self, size: u64, align: u64) -> Source {
        let start = self.stack.next_multiple_of(align.max(8));
        self.stack = start + size;
        Source::Stack(start)
    }

    fn next(&mut self, ty: &IrType) -> Source {
        let (size, is_integer) = (ty.size(), matches!(ty, IrType::Int(_) | IrType::Pointer));
        let count = size.div_ceil(8) as usize;
        if is_integer && self.integers + count <= INTEGER_REGISTERS.len() {
            self.integers += count;
            Source::Integers(self.integers - count, count)
        } else if !is_integer && self.vectors < VECTOR_REGISTERS {
            self.vectors += 1;
            Source::Vector(self.vectors - 1)
        } else {
            self.on_stack(size, size)
        }
    }

    /// The parts of `argument`, each with its offset in the value and its size.
    fn parts(&mut self, argument: &Argument) -> Vec<(Source, u64, u64)> {
        match &argument.passing {
            Passing::Direct(parts) => parts
                .iter()
                .map(|it| (self.next(&it.ty), it.offset, it.ty.size()))
                .collect(),
            Passing::ByValue { size, align } => vec![(self.on_stack(*size, *align), 0, *size)],
            Passing::Indirect => unreachable!("System V passes no parameter by a hidden pointer"),
        }
    }
}

/// The size of the pattern's frame, and the code that fills in its array of pointers.
fn spill(pattern: &Pattern) -> (u64, String) {
    let mut sources = Sources::default();
    let arguments = pattern
        .arguments
        .iter()
        .map(|argument| (argument, sources.parts(argument)));
    // A launcher's configuration stays in its register.
    let arguments: Vec<_> = arguments
        .skip(usize::from(pattern.entry == Entry::Launcher))
        .collect();
    let mut end = ARGS + 8 * arguments.len() as u64;
    let mut slot_for = |(argument, parts): &(&Argument, Vec<(Source, u64, u64)>)| {
        let slot = end.next_multiple_of(argument.align.min(16));
        if !argument.is_pointer_to && !matches!(parts[..], [(Source::Stack(_), ..)]) {
            end = slot + argument.size;
        }
        slot
    };
    let slots: Vec<_> = arguments.iter().map(&mut slot_for).collect();
    // With the return address, this keeps the stack aligned to 16.
    let frame = (end + 8).next_multiple_of(16) - 8;

    let mut out = String::new();
    for (((argument, parts), slot), index) in arguments.iter().zip(slots).zip(0..) {
        let mut pointer = "%rax";
        match parts[..] {
            [(Source::Integers(first, _), ..)] if argument.is_pointer_to => {
                pointer = INTEGER_REGISTERS[first]
            }
            [(Source::Stack(offset), ..)] => {
                let instruction = if argument.is_pointer_to {
                    "movq"
                } else {
                    "leaq"
                };
                put!(out, "{instruction} {}(%rsp),%rax", frame + 8 + offset);
            }
            _ => {
                parts.iter().for_each(|(source, offset, size)| {
                    store(&mut out, source, slot + offset, *size)
                });
                put!(out, "leaq {slot}(%rsp),%rax");
            }
        }
        put!(out, "movq {pointer},{}(%rsp)", ARGS + 8 * index);
    }
    (frame, out)
}

fn store(out: &mut String, source: &Source, to: u64, size: u64) {
    match *source {
        Source::Integers(first, count) => {
            for (register, index) in INTEGER_REGISTERS[first..][..count].iter().zip(0..) {
                put!(out, "movq {register},{}(%rsp)", to + 8 * index);
            }
        }
        Source::Vector(number) => put!(
            out,
            "{} %xmm{number},{to}(%rsp)",
            if size > 8 { "movups" } else { "movlps" }
        ),
        Source::Stack(_) => unreachable!("a parameter on the stack is there whole"),
    }
}

/// What [`launch::Launch::as_pushed`] does, for a stub, and otherwise a call to the shared code.
fn launch(lowering: &Lowering, out: &mut String, vendor: &'static Vendor, entry: Entry) {
    if entry == Entry::Launcher {
        let shared = launch::shared_code(lowering, vendor, entry);
        put!(
            out,
            "movq %rdi,%rdx\nmovq %r10,%rdi\nleaq {ARGS}(%rsp),%rsi\ncallq {shared}"
        );
        return lowering.keep(shared);
    }
    let [pop, launch] = launch::pushed_callees(lowering, vendor);
    put!(out, "movq %r10,{KEY}(%rsp)");
    put!(
        out,
        "leaq {GRID}(%rsp),%rdi\nleaq {BLOCK}(%rsp),%rsi\nmovq %rsp,%rdx\nleaq {STREAM}(%rsp),%rcx"
    );
    put!(out, "callq *{pop}@GOTPCREL(%rip)");
    put!(
        out,
        "movq {KEY}(%rsp),%rdi\nmovq {GRID}(%rsp),%rsi\nmovl {GRID}+8(%rsp),%edx"
    );
    put!(
        out,
        "movq {BLOCK}(%rsp),%rcx\nmovl {BLOCK}+8(%rsp),%r8d\nleaq {ARGS}(%rsp),%r9"
    );
    put!(out, "callq *{launch}@GOTPCREL(%rip)");
    lowering.b.mention(pop);
    lowering.b.mention(launch);
}

/// Appends the code of each pattern under its label, the most used coming last. Patterns with
/// frames of one size share their ending, into which the last of them falls.
pub fn emit<'p>(
    lowering: &Lowering,
    out: &mut String,
    patterns: impl Iterator<Item = (String, &'static Vendor, &'p Pattern)>,
) {
    let mut groups = BTreeMap::<_, (&Vendor, Vec<_>)>::new();
    for (label, vendor, pattern) in patterns {
        let (frame, code) = spill(pattern);
        groups
            .entry((vendor.prefix, pattern.entry, frame))
            .or_insert((vendor, Vec::new()))
            .1
            .push((label, code));
    }
    for ((_, entry, frame), (vendor, members)) in groups {
        let last = &members[members.len() - 1].0;
        put!(out, ".cfi_startproc");
        for (label, code) in &members {
            put!(
                out,
                "{label}:\n.cfi_def_cfa_offset 8\nsubq ${frame},%rsp\n.cfi_def_cfa_offset {}",
                frame + 8
            );
            out.push_str(code);
            if label != last {
                put!(out, "jmp .L{last}.end");
            }
        }
        put!(out, ".L{last}.end:");
        launch(lowering, out, vendor, entry);
        put!(
            out,
            "addq ${frame},%rsp\n.cfi_def_cfa_offset 8\nret\n.cfi_endproc"
        );
    }
}
