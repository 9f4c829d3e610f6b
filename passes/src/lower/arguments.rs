//! From a function's IR parameters to the array of pointers that a launch takes.

use crate::builder::{Body, Builder};
use rcir_abi::{Abi, CType, Extension, FloatKind, IrType, Passing};
use rcir_dialect::{Exports, Origin, Signature};
use rcir_support::ir::{Attribute, Type, Value, ValueLike};

/// The two ways in which C code starts a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entry {
    /// `void stub(params…)`, after the configuration was pushed.
    Stub,
    /// `int launcher(const rcir_launch_config *, params…)`
    Launcher,
}

/// One C parameter as it arrives.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Argument {
    pub passing: Passing,
    /// Its size and alignment in memory.
    pub size: u64,
    pub align: u64,
    /// Whether it is a pointer to the kernel's parameter, and not the parameter.
    pub is_pointer_to: bool,
}

/// How all the parameters of a stub or launcher arrive.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub entry: Entry,
    /// For a launcher, the configuration is the first.
    pub arguments: Vec<Argument>,
    /// For a launcher that takes memrefs, how it makes the kernel's parameters of its own.
    pub origins: Option<Vec<Origin>>,
}

pub fn ir_type<'c>(b: &Builder<'c>, ty: &IrType) -> Type<'c> {
    match ty {
        IrType::Int(bits) => b.cx.int_type(*bits),
        IrType::Float(FloatKind::Half) => b.cx.f16_type(),
        IrType::Float(FloatKind::BFloat) => b.cx.bf16_type(),
        IrType::Float(FloatKind::Single) => b.cx.f32_type(),
        IrType::Float(FloatKind::Double) => b.cx.f64_type(),
        IrType::Pointer => b.types.ptr,
        IrType::Vector(element, count) => b.cx.vector_type(ir_type(b, element), *count),
        IrType::Array(element, count) => b.cx.array_type(ir_type(b, element), *count),
    }
}

/// The alignment that is left `offset` bytes into something aligned to `align`.
pub fn align_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}

impl Pattern {
    pub fn new(abi: Abi, entry: Entry, signature: &Signature) -> Self {
        let (given, launcher_params): (Vec<_>, Vec<_>);
        let (params, given, skipped) = match entry {
            Entry::Stub => (&signature.params, &signature.params, 0),
            Entry::Launcher => {
                given = signature
                    .launcher_params()
                    .into_iter()
                    .map(|it| it.ty)
                    .collect();
                launcher_params = [CType::Pointer]
                    .into_iter()
                    .chain(given.iter().map(Exports::parameter))
                    .collect();
                (&launcher_params, &given, 1)
            }
        };
        let is_opaque = |index: usize| {
            index >= skipped && matches!(given[index - skipped], CType::Opaque { .. })
        };
        let natural = signature
            .natural
            .as_ref()
            .filter(|_| entry == Entry::Launcher);
        let argument = |(index, (passing, ty)): (usize, (Passing, &CType))| Argument {
            passing,
            size: ty.size(),
            align: ty.align(),
            is_pointer_to: is_opaque(index),
        };
        Self {
            entry,
            origins: natural.map(|it| it.origins.clone()),
            arguments: abi
                .classify(params)
                .into_iter()
                .zip(params)
                .enumerate()
                .map(argument)
                .collect(),
        }
    }

    /// Forgets all but the kind of register or the stack slot that each part arrives in, so that one
    /// function serves many signatures. On a little-endian host whose stack slots have 8 bytes,
    /// storing the whole of either leaves the narrower value in its place.
    pub fn widen(&mut self) {
        for argument in &mut self.arguments {
            argument.size = argument.size.next_multiple_of(8);
            argument.align = argument.align.max(8);
            match &mut argument.passing {
                Passing::Direct(parts) => {
                    for part in parts.iter_mut().filter(|part| part.ty.size() <= 8) {
                        part.extension = None;
                        match part.ty {
                            IrType::Int(_) | IrType::Pointer => part.ty = IrType::Int(64),
                            IrType::Float(_) | IrType::Vector(..) => {
                                part.ty = IrType::Float(FloatKind::Double)
                            }
                            IrType::Array(..) => {}
                        }
                    }
                }
                Passing::ByValue { size, .. } => *size = size.next_multiple_of(8),
                Passing::Indirect => (argument.size, argument.align) = (8, 8),
            }
        }
    }

    pub fn result<'c>(&self, b: &Builder<'c>) -> Option<Type<'c>> {
        (self.entry == Entry::Launcher).then_some(b.types.i32)
    }

    pub fn function_type<'c>(&self, b: &Builder<'c>) -> Type<'c> {
        b.cx.llvm_function_type(self.result(b), &self.parameters(b, false).0)
    }

    /// The IR parameters, and their attributes if any has one. With `nest` a last parameter comes in
    /// the register for a static chain, which C calls leave free.
    pub fn parameters<'c>(
        &self,
        b: &Builder<'c>,
        nest: bool,
    ) -> (Vec<Type<'c>>, Option<Attribute<'c>>) {
        let (mut types, mut attributes) = (Vec::new(), Vec::new());
        let number = |value: u64| b.cx.integer(64, value as i64);
        for argument in &self.arguments {
            match &argument.passing {
                Passing::Direct(parts) => {
                    for part in parts {
                        let extension = part.extension.map(|how| {
                            (
                                if how == Extension::Sign {
                                    "llvm.signext"
                                } else {
                                    "llvm.zeroext"
                                },
                                b.cx.unit(),
                            )
                        });
                        let stack_align = part
                            .stack_align
                            .map(|align| ("llvm.alignstack", number(align)));
                        types.push(ir_type(b, &part.ty));
                        attributes.push(extension.into_iter().chain(stack_align).collect());
                    }
                }
                Passing::ByValue { size, align } => {
                    // On ppc64le LLVM ignores the alignment of a bare array.
                    let copy = b.cx.struct_type(&[b.byte_array(*size)], false);
                    types.push(b.types.ptr);
                    attributes.push(vec![
                        ("llvm.byval", b.cx.type_attribute(copy)),
                        ("llvm.align", number(*align)),
                    ]);
                }
                Passing::Indirect => {
                    types.push(b.types.ptr);
                    attributes.push(Vec::new());
                }
            }
        }
        if nest {
            types.push(b.types.ptr);
            attributes.push(vec![("llvm.nest", b.cx.unit())]);
        }
        let dictionaries = || {
            b.cx.array(
                &attributes
                    .iter()
                    .map(|it: &Vec<_>| b.cx.dictionary(it))
                    .collect::<Vec<_>>(),
            )
        };
        (
            types,
            attributes
                .iter()
                .any(|it| !it.is_empty())
                .then(dictionaries),
        )
    }

    /// Puts the parameters in memory. Gives a launcher's configuration, and the array of pointers.
    pub fn spill<'c>(
        &self,
        frame: &Frame<'_, '_, 'c>,
        values: &[Value<'c>],
    ) -> (Option<Value<'c>>, Value<'c>) {
        let body = frame.body;
        let mut values = values.iter().copied();
        let mut next = || values.next().expect("there is a value for each parameter");
        let as_pointer = |value| body.cast("llvm.inttoptr", value, body.types.ptr);
        let config = (self.entry == Entry::Launcher).then(|| as_pointer(next()));
        let address = |argument: &Argument| match &argument.passing {
            Passing::Direct(_) if argument.is_pointer_to => as_pointer(next()),
            Passing::Direct(parts) => {
                let size = parts
                    .iter()
                    .map(|part| part.offset + part.ty.size())
                    .fold(argument.size, u64::max);
                let values: Vec<_> = parts.iter().map(|_| frame.in_memory(next())).collect();
                let slot = match values[..] {
                    [only] if parts[0].ty.size() == size => {
                        frame.slot(only.r#type(), argument.align)
                    }
                    _ => frame.slot(body.byte_array(size), argument.align),
                };
                for (part, value) in parts.iter().zip(values) {
                    body.store_aligned(
                        body.offset(slot, part.offset),
                        value,
                        align_at(argument.align, part.offset),
                    );
                }
                slot
            }
            Passing::ByValue { .. } | Passing::Indirect => next(),
        };
        let addresses: Vec<_> = self.arguments[usize::from(config.is_some())..]
            .iter()
            .map(address)
            .collect();
        let Some(origins) = &self.origins else {
            return (config, frame.pointer_array(&addresses));
        };
        let expanded: Vec<_> = origins
            .iter()
            .map(|origin| frame.address_from(origin, &addresses))
            .collect();
        (config, frame.pointer_array(&expanded))
    }
}

/// Stack slots in the entry block of a function.
pub struct Frame<'f, 'b, 'c> {
    pub body: &'f Body<'b, 'c>,
    one: Value<'c>,
}

impl<'f, 'b, 'c> Frame<'f, 'b, 'c> {
    pub fn new(body: &'f Body<'b, 'c>) -> Self {
        Self {
            body,
            one: body.int(32, 1),
        }
    }

    pub fn slot(&self, ty: Type<'c>, align: u64) -> Value<'c> {
        self.body.alloca(self.one, ty, align)
    }

    /// `value` as it is stored: a `bool` fills its byte.
    pub fn in_memory(&self, value: Value<'c>) -> Value<'c> {
        let types = &self.body.types;
        if value.r#type() == types.i1 {
            self.body.cast("llvm.zext", value, types.i8)
        } else {
            value
        }
    }

    /// The address of a kernel's parameter, given those of the launcher's.
    fn address_from(&self, origin: &Origin, given: &[Value<'c>]) -> Value<'c> {
        let (body, word) = (self.body, self.body.types.i64);
        let (constant, factors) = match origin {
            Origin::Given(index) => return given[*index],
            Origin::Product(constant, factors) => (body.int(64, *constant), factors),
        };
        let factors = factors.iter().map(|&index| body.load(word, given[index]));
        let slot = self.slot(word, 8);
        body.store(
            slot,
            factors.fold(constant, |a, b| body.binary("llvm.mul", a, b)),
        );
        slot
    }

    /// `void *args[] = {addresses…}`, with at least one slot.
    pub fn pointer_array(&self, addresses: &[Value<'c>]) -> Value<'c> {
        let body = self.body;
        let array = self.slot(
            body.cx
                .array_type(body.types.ptr, addresses.len().max(1) as u64),
            16,
        );
        for (&address, index) in addresses.iter().zip(0..) {
            body.store(body.offset(array, 8 * index), address);
        }
        array
    }
}
