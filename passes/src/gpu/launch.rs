//! `gpu.launch_func` as `rcir.launch`.

use super::{CAST, declarations::Declared, memref::Descriptor, site::Site};
use rcir_dialect::{Convention, ops, plain_type};
use rcir_support::ir::{self, AttributeExt, Op, Type, TypeExt, TypeLike, Value, ValueLike};

/// All that upstream's options can have compiled a kernel with, the likeliest first.
pub const CONVENTIONS: [Convention; 4] = [
    Convention::USUAL,
    Convention {
        bare_pointers: true,
        index_bits: 64,
    },
    Convention {
        bare_pointers: false,
        index_bits: 32,
    },
    Convention {
        bare_pointers: true,
        index_bits: 32,
    },
];

/// `cudaFuncAttributeMaxDynamicSharedMemorySize`
const MAX_DYNAMIC_SHARED_BYTES: i64 = 8;

/// The names of the binary and of the kernel.
pub fn target(op: Op<'_>) -> (&str, &str) {
    let parts = op.attribute("kernel").map(ir::children).unwrap_or_default();
    let [binary, kernel] =
        [parts.first(), parts.last()].map(|it| it.and_then(|it| it.text()).unwrap_or_default());
    (binary, kernel)
}

pub struct Operands<'c> {
    /// The grid's, the block's, and any cluster's.
    dimensions: Vec<Value<'c>>,
    shared_bytes: Option<Value<'c>>,
    arguments: Vec<Value<'c>>,
    /// A stream that the program made itself.
    pub stream: Option<Value<'c>>,
}

impl<'c> Operands<'c> {
    pub fn read(op: Op<'c>) -> Self {
        let sizes = op
            .attribute("operandSegmentSizes")
            .and_then(AttributeExt::i32_elements);
        let sizes = sizes.expect("a launch has operand segments");
        let mut operands = op.operands().into_iter().skip(sizes[0] as usize);
        let mut take = |count: i32| operands.by_ref().take(count as usize).collect::<Vec<_>>();
        Self {
            dimensions: take(sizes[1..10].iter().sum()),
            shared_bytes: take(sizes[10]).pop(),
            arguments: take(sizes[11]),
            stream: take(sizes[12]).pop(),
        }
    }

    pub fn argument_types(&self) -> Vec<Type<'c>> {
        self.arguments.iter().map(ValueLike::r#type).collect()
    }
}

impl<'c> Site<'_, '_, 'c> {
    pub fn launch(
        &self,
        operands: &Operands<'c>,
        kernel: &Declared<'c>,
        stream: Value<'c>,
    ) -> Result<(), String> {
        let (cx, types) = (self.cx, self.types);
        let plain = |types: &[Type<'c>]| {
            types
                .iter()
                .map(|&ty| plain_type(cx, ty))
                .collect::<Vec<_>>()
        };
        let given = operands.argument_types();
        let Some(convention) = CONVENTIONS
            .into_iter()
            .find(|it| plain(&it.expand(cx, &given)) == plain(&kernel.params))
        else {
            let [given, wanted] = [&Convention::USUAL.expand(cx, &given), &kernel.params]
                .map(|it| cx.function_type(it, &[]));
            return Err(format!(
                "the arguments are those of '{given}', but the kernel is '{wanted}'"
            ));
        };
        let mut arguments = Vec::with_capacity(kernel.params.len());
        for &argument in &operands.arguments {
            self.expand(argument, convention, &mut arguments)?;
        }
        let arguments = arguments
            .into_iter()
            .zip(plain(&kernel.params))
            .map(|(value, ty)| self.cast(CAST, value, ty));
        let arguments: Vec<_> = arguments.collect();

        let symbol = cx.symbol(&kernel.symbol);
        if let Some(bytes) = operands.shared_bytes.filter(|_| self.vendor.is_cuda()) {
            self.allow_shared_bytes(
                self.op(ops::KERNEL_HANDLE, types.ptr, &[], &[("symbol", symbol)]),
                bytes,
            );
        }
        let mut all: Vec<_> = operands
            .dimensions
            .iter()
            .map(|&it| self.dimension(it))
            .collect();
        all.extend(
            operands
                .shared_bytes
                .map(|it| self.cast("llvm.zext", it, types.i64)),
        );
        all.push(stream);
        let segments = [
            operands.dimensions.len() - 6,
            operands.shared_bytes.iter().len(),
            1,
            arguments.len(),
        ]
        .map(|it| it as i32);
        all.extend(arguments);
        let attributes = [
            ("kernel", symbol),
            (
                "operandSegmentSizes",
                cx.i32_array(&[&[1; 6][..], &segments].concat()),
            ),
        ];
        let status = self.op(ops::LAUNCH, types.i32, &all, &attributes);
        self.check(status, "the launch");
        Ok(())
    }

    /// A dimension as an `i32`. One that does not fit stays too large, and the runtime refuses it.
    fn dimension(&self, value: Value<'c>) -> Value<'c> {
        if value.r#type() == self.types.i32 {
            return value;
        }
        let limited = self.binary(
            "llvm.intr.umin",
            self.word(value),
            self.int(64, u32::MAX.into()),
        );
        self.cast("llvm.trunc", limited, self.types.i32)
    }

    fn expand(
        &self,
        value: Value<'c>,
        convention: Convention,
        out: &mut Vec<Value<'c>>,
    ) -> Result<(), String> {
        let (ty, narrow) = (value.r#type(), |word| {
            self.cast("llvm.trunc", word, self.cx.int_type(convention.index_bits))
        });
        if ty.is_index() {
            out.push(narrow(self.word(value)));
        } else if ty.pointer_space().is_some() {
            out.push(self.generic(value));
        } else if !ty.is_mem_ref() {
            out.push(value);
        } else {
            let memref = Descriptor::of(self, value)?;
            if convention.bare_pointers {
                out.push(memref.aligned());
            } else {
                out.extend([memref.allocated(), memref.aligned()]);
                out.extend(
                    [memref.offset()]
                        .into_iter()
                        .chain(memref.sizes())
                        .chain(memref.strides())
                        .map(narrow),
                );
            }
        }
        Ok(())
    }

    /// CUDA refuses a kernel more than 48 KiB of shared memory, static included, until it is told.
    fn allow_shared_bytes(&self, kernel: Value<'c>, bytes: Value<'c>) {
        self.procedure("allow_shared", [kernel, bytes], |site, [kernel, bytes]| {
            site.if_then(site.is_nonzero(bytes), || {
                site.runtime(
                    "FuncSetAttribute",
                    &[kernel, site.int(32, MAX_DYNAMIC_SHARED_BYTES), bytes],
                );
            });
        });
    }
}
