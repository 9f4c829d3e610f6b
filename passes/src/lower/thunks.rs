//! The compact style's stubs and launchers, where the host allows them in assembly.
//!
//! A function in IR costs LLVM some hundred microseconds, and a kernel needs up to three. So each is
//! a thunk of two instructions: it puts the kernel's key in the register for a static chain, and
//! jumps to the code for its pattern of registers, which finds the arguments where the caller left them.

use super::{
    Address, Lowering, Style,
    arguments::{Entry, Frame, Pattern},
    launch::Launch,
    numbered::Numbered,
    sysv,
};
use crate::{Format, builder::Binding, runtime::Vendor};

use rcir_abi::Abi;
use rcir_dialect::{Kernel, Runtime, Signature, Visibility};
use rustc_hash::FxHashMap;
use std::{fmt::Write, rc::Rc};

/// The size of a thunk on every architecture below.
const THUNK_SIZE: u64 = 12;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($text:tt)*) => { _ = writeln!($out, $($text)*) };
}
pub(super) use put;

/// What differs between architectures.
struct Isa {
    chain_register: &'static str,
    result_register: &'static str,
    /// Loads an address that the linker knows.
    load_local: fn(&mut String, &str, &Address),
    /// Loads the address of a symbol that another library may take over.
    load_global: fn(&mut String, &str, &str),
    jump: &'static str,
    accessor_size: u64,
}

const X86_64: Isa = Isa {
    chain_register: "%r10",
    result_register: "%rax",
    load_local: |out, register, Address { symbol, offset }| {
        put!(out, "leaq {symbol}+{offset}(%rip),{register}")
    },
    load_global: |out, register, symbol| put!(out, "movq {symbol}@GOTPCREL(%rip),{register}"),
    jump: "{disp32} jmp",
    accessor_size: 8,
};

const AARCH64: Isa = Isa {
    chain_register: "x15",
    result_register: "x0",
    load_local: |out, x, Address { symbol, offset }| {
        put!(
            out,
            "adrp {x},\"{symbol}\"+{offset}\nadd {x},{x},:lo12:\"{symbol}\"+{offset}"
        );
    },
    load_global: |out, x, symbol| {
        put!(
            out,
            "adrp {x},:got:\"{symbol}\"\nldr {x},[{x},:got_lo12:\"{symbol}\"]"
        )
    },
    jump: "b",
    accessor_size: 12,
};

/// Whether `name` means nothing but itself in assembly. Kernels with other names get code in IR.
fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.')
}

/// The symbols that assembly shares with IR.
struct Labels {
    stubs: String,
    handles: String,
    bare_keys: String,
}

/// A pattern, and the number of thunks that jump to it.
struct Target {
    runtime: Runtime,
    pattern: Pattern,
    users: usize,
}

pub struct Thunks<'l, 'a, 'c> {
    lowering: &'l Lowering<'a, 'c>,
    isa: Option<&'static Isa>,
    labels: Labels,
    targets: Vec<Target>,
    by_pattern: FxHashMap<(Runtime, Pattern), usize>,
    by_signature: FxHashMap<(Runtime, Entry, *const Signature<'c>), usize>,
    stubs: String,
    exports: String,
    numbered: Numbered,
    handles: String,
    stub_count: u64,
    handle_count: u64,
}

impl<'l, 'a, 'c> Thunks<'l, 'a, 'c> {
    pub fn new(lowering: &'l Lowering<'a, 'c>) -> Self {
        let Lowering {
            b, options, tag, ..
        } = lowering;
        let isa = match (options.style, b.host.format, b.host.abi) {
            (Style::Compact, Format::Elf, Some(Abi::X86_64SysV)) => Some(&X86_64),
            (Style::Compact, Format::Elf, Some(Abi::AArch64)) => Some(&AARCH64),
            _ => None,
        };
        let [stubs, handles, bare_keys] =
            ["stubs", "handles", "keys"].map(|name| format!("__rcir_{name}.{tag}"));
        Self {
            lowering,
            isa,
            labels: Labels {
                stubs,
                handles,
                bare_keys,
            },
            targets: Vec::new(),
            by_pattern: FxHashMap::default(),
            by_signature: FxHashMap::default(),
            stubs: String::new(),
            exports: String::new(),
            numbered: Numbered::default(),
            handles: String::new(),
            stub_count: 0,
            handle_count: 0,
        }
    }

    /// The name for the bytes that serve as keys for kernels that need no symbol of their own.
    pub fn bare_keys(&self) -> &str {
        &self.labels.bare_keys
    }

    fn target(&mut self, kernel: &Kernel<'c>, entry: Entry) -> usize {
        let runtime = self.lowering.vendor(kernel.image).runtime;
        let index = *self
            .by_signature
            .entry((runtime, entry, Rc::as_ptr(&kernel.signature)))
            .or_insert_with(|| {
                let mut pattern = Pattern::new(self.lowering.abi(), entry, &kernel.signature);
                pattern.widen();
                *self
                    .by_pattern
                    .entry((runtime, pattern))
                    .or_insert_with_key(|(_, pattern)| {
                        self.targets.push(Target {
                            runtime,
                            pattern: pattern.clone(),
                            users: 0,
                        });
                        self.targets.len() - 1
                    })
            });
        self.targets[index].users += 1;
        index
    }

    fn reserve_function(&self, name: &str, kernel: &Kernel<'c>, entry: Entry) {
        let Lowering { b, .. } = self.lowering;
        b.reserve(name, || {
            Some(Pattern::new(self.lowering.abi(), entry, &kernel.signature).function_type(b))
        });
    }

    /// Emits the kernel's stub and its own symbol, if they can be in assembly, and gives its key.
    pub fn stub(&mut self, kernel: &Kernel<'c>, stub: &str) -> Option<Address> {
        let isa = self
            .isa
            .filter(|_| kernel.linkage.is_none() && is_plain(stub) && is_plain(kernel.name))?;
        let (b, is_cuda) = (
            &self.lowering.b,
            self.lowering.vendor(kernel.image).is_cuda(),
        );
        let visibility = self.lowering.binding(None, kernel.visibility).visibility;
        let target = self.target(kernel, Entry::Stub);
        self.reserve_function(stub, kernel, Entry::Stub);
        let mut key = Address {
            symbol: self.labels.stubs.clone(),
            offset: THUNK_SIZE * self.stub_count,
        };
        self.stub_count += 1;
        define(&mut self.stubs, stub, visibility, "function", THUNK_SIZE);
        if !is_cuda {
            b.reserve(kernel.name, || None);
            key = Address {
                symbol: self.labels.handles.clone(),
                offset: 8 * self.handle_count,
            };
            self.handle_count += 1;
            define(&mut self.handles, kernel.name, visibility, "object", 8);
            put!(self.handles, ".quad {stub}");
        } else if kernel.name != stub {
            b.reserve(kernel.name, || None);
            define(
                &mut self.stubs,
                kernel.name,
                visibility,
                "function",
                THUNK_SIZE,
            );
        }
        if visibility == Visibility::Hidden {
            (isa.load_local)(&mut self.stubs, isa.chain_register, &key);
        } else {
            // The program may know the symbol by another library's address, or by a copy's.
            key = Address::of(if is_cuda { stub } else { kernel.name });
            b.symbol(&key.symbol, Binding::EXTERNAL)
                .declare_reserved(b.types.i8);
            (isa.load_global)(&mut self.stubs, isa.chain_register, &key.symbol);
        }
        put!(
            self.stubs,
            "{} __rcir_launch.{}.{target}",
            isa.jump,
            self.lowering.tag
        );
        Some(key)
    }

    /// Emits the kernel's launcher and handle accessor, if they can be in assembly.
    pub fn exports(
        &mut self,
        kernel: &Kernel<'c>,
        key: &Address,
        launcher: &str,
        accessor: &str,
    ) -> bool {
        let Labels {
            stubs,
            handles,
            bare_keys,
            ..
        } = &self.labels;
        let is_local = [stubs, handles, bare_keys].contains(&&key.symbol);
        let is_global = kernel.linkage.is_none() && is_plain(&key.symbol);
        let Some(isa) = self.isa.filter(|_| is_local || is_global) else {
            return false;
        };
        let (b, visibility) = (
            &self.lowering.b,
            self.lowering.export_binding(None).visibility,
        );
        let target = self.target(kernel, Entry::Launcher);
        self.reserve_function(launcher, kernel, Entry::Launcher);
        b.reserve(accessor, || {
            Some(b.cx.llvm_function_type(Some(b.types.ptr), &[]))
        });
        if is_local && self.lowering.abi() == Abi::X86_64SysV {
            self.numbered.add(launcher.into(), key, Some(target));
            self.numbered.add(accessor.into(), key, None);
            return true;
        }
        let load = |out: &mut String, register| match is_local {
            true => (isa.load_local)(out, register, key),
            false => (isa.load_global)(out, register, &key.symbol),
        };
        define(
            &mut self.exports,
            launcher,
            visibility,
            "function",
            THUNK_SIZE,
        );
        load(&mut self.exports, isa.chain_register);
        put!(
            self.exports,
            "{} __rcir_launch.{}.{target}",
            isa.jump,
            self.lowering.tag
        );
        define(
            &mut self.exports,
            accessor,
            visibility,
            "function",
            isa.accessor_size,
        );
        load(&mut self.exports, isa.result_register);
        put!(self.exports, "ret");
        true
    }

    /// Emits the code that the thunks jump to, and hands all the assembly to the module.
    pub fn finish(self) {
        if self.targets.is_empty() {
            return;
        }
        let (
            lowering @ Lowering { b, tag, .. },
            Labels {
                stubs,
                handles,
                bare_keys,
            },
        ) = (self.lowering, &self.labels);
        let mut ranked: Vec<_> = self.targets.iter().enumerate().collect();
        ranked.sort_by_key(|(_, target)| target.users);
        let target_label = |index| format!("__rcir_launch.{tag}.{index}");
        let patterns = ranked
            .into_iter()
            .map(|(index, it)| (target_label(index), Vendor::of(it.runtime), &it.pattern));

        let label = |out: &mut String, name: &str| {
            put!(out, ".globl {name}\n.hidden {name}\n{name}:");
            b.reserve(name, || None);
            b.symbol(name, Binding::HIDDEN).declare_reserved(b.types.i8);
        };
        let mut out = String::new();
        put!(
            out,
            ".pushsection .text.rcir_thunks,\"ax\",@progbits\n.p2align 4\n.cfi_startproc"
        );
        label(&mut out, stubs);
        out.extend([self.stubs, self.exports]);
        self.numbered.finish(
            &mut out,
            lowering.export_binding(None).visibility,
            target_label,
        );
        put!(out, ".cfi_endproc");
        let is_sysv = lowering.abi() == Abi::X86_64SysV;
        let (in_assembly, in_ir): (Vec<_>, Vec<_>) =
            patterns.partition(|(_, _, pattern)| is_sysv && pattern.origins.is_none());
        sysv::emit(lowering, &mut out, in_assembly.into_iter());
        for (name, vendor, pattern) in in_ir {
            compile(lowering, &name, vendor, pattern);
        }
        // Stubs are keys. A reference to a byte of its own keeps a linker from folding this section
        // with another object's.
        put!(
            out,
            ".local __rcir_unique.{tag}\n.comm __rcir_unique.{tag},1\n.long __rcir_unique.{tag}-.\n.popsection"
        );
        if self.handle_count > 0 {
            put!(
                out,
                ".pushsection .data.rel.ro.rcir_handles,\"aw\",@progbits\n.p2align 3"
            );
            label(&mut out, handles);
            put!(out, "{}.popsection", self.handles);
        }
        if !b.is_missing(bare_keys) {
            lowering.keep(bare_keys);
        }
        b.append_assembly(&out);
    }
}

/// Starts the definition of a global symbol.
fn define(out: &mut String, name: &str, visibility: Visibility, kind: &str, size: u64) {
    if visibility != Visibility::Default {
        put!(out, ".{visibility} {name}");
    }
    put!(
        out,
        ".globl {name}\n.type {name},@{kind}\n.size {name},{size}\n{name}:"
    );
}

/// A function that takes the pattern's registers, and the key as its static chain.
fn compile(lowering: &Lowering, name: &str, vendor: &'static Vendor, pattern: &Pattern) {
    let b = &lowering.b;
    let (params, attributes) = pattern.parameters(b, true);
    let function = lowering.glue(b.symbol(name, Binding::INTERNAL));
    function
        .parameters(attributes)
        .function(pattern.result(b), &params, |body, values| {
            let (config, args) = pattern.spill(&Frame::new(body), values);
            Launch {
                lowering,
                vendor,
                key: values[values.len() - 1],
                args,
            }
            .through_shared_code(body, config)
        });
    lowering.keep(name);
}
