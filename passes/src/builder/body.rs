//! Straight-line code: one call is one instruction.

use super::{Binding, Builder};
use rcir_support::ir::{Attribute, NewOp, Op, Place, Type, Value, ValueLike};
use std::{cell::Cell, ops::Deref};

/// The predicates of `llvm.icmp`, by their numbers.
#[allow(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy)]
pub enum Comparison {
    Equal = 0,
    NotEqual = 1,
}

/// `llvm.getelementptr` holds a constant index in 29 bits.
const MAX_INLINE_INDEX: u64 = (1 << 28) - 1;

/// An insertion point in a function or an initializer.
pub struct Body<'b, 'c> {
    builder: &'b Builder<'c>,
    pub(super) place: Cell<Place<'c>>,
}

impl<'c> Deref for Body<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        self.builder
    }
}

impl<'b, 'c> Body<'b, 'c> {
    pub(super) fn new(builder: &'b Builder<'c>, place: Place<'c>) -> Self {
        Self {
            builder,
            place: Cell::new(place),
        }
    }

    /// Any operation.
    pub fn insert(&self, op: &NewOp<'_, 'c>) -> Op<'c> {
        op.insert(self.place.get(), self.location.get())
    }

    /// Any operation that has one result.
    pub fn op(
        &self,
        name: &str,
        result: Type<'c>,
        operands: &[Value<'c>],
        attributes: &[(&str, Attribute<'c>)],
    ) -> Value<'c> {
        let op = self.insert(&NewOp {
            name,
            operands,
            results: &[result],
            attributes,
            ..NewOp::default()
        });
        op.result(0).expect("it was given a result")
    }

    /// An integer constant.
    pub fn int(&self, bits: u32, value: i64) -> Value<'c> {
        self.op(
            "llvm.mlir.constant",
            self.cx.int_type(bits),
            &[],
            &[("value", self.cx.integer(bits, value))],
        )
    }

    /// The zero of any type.
    pub fn zero(&self, ty: Type<'c>) -> Value<'c> {
        self.op("llvm.mlir.zero", ty, &[], &[])
    }

    /// The null pointer.
    pub fn null(&self) -> Value<'c> {
        self.zero(self.types.ptr)
    }

    /// `&name`
    pub fn address_of(&self, name: &str) -> Value<'c> {
        self.op(
            "llvm.mlir.addressof",
            self.types.ptr,
            &[],
            &[("global_name", self.cx.symbol(name))],
        )
    }

    /// `(char *)base + bytes`
    pub fn offset(&self, base: Value<'c>, bytes: u64) -> Value<'c> {
        match bytes {
            0 => base,
            1..=MAX_INLINE_INDEX => self.gep(&[base], self.types.i8, bytes as i32),
            _ => self.index(base, self.types.i8, self.int(64, bytes as i64)),
        }
    }

    /// `(element *)base + index`
    pub fn index(&self, base: Value<'c>, element: Type<'c>, index: Value<'c>) -> Value<'c> {
        const FROM_OPERAND: i32 = i32::MIN;
        self.gep(&[base, index], element, FROM_OPERAND)
    }

    fn gep(&self, operands: &[Value<'c>], element: Type<'c>, index: i32) -> Value<'c> {
        let attributes = [
            ("elem_type", self.cx.type_attribute(element)),
            ("rawConstantIndices", self.cx.i32_array(&[index])),
        ];
        self.op("llvm.getelementptr", self.types.ptr, operands, &attributes)
    }

    fn alignment(&self, bytes: u64) -> (&'static str, Attribute<'c>) {
        ("alignment", self.cx.integer(64, bytes as i64))
    }

    /// Room on the stack for `count` of `ty`.
    pub fn alloca(&self, count: Value<'c>, ty: Type<'c>, align: u64) -> Value<'c> {
        self.op(
            "llvm.alloca",
            self.types.ptr,
            &[count],
            &[
                self.alignment(align),
                ("elem_type", self.cx.type_attribute(ty)),
            ],
        )
    }

    /// `*(ty *)address`, which has the type's own alignment.
    pub fn load(&self, ty: Type<'c>, address: Value<'c>) -> Value<'c> {
        self.op("llvm.load", ty, &[address], &[])
    }

    /// `*(ty *)address`, which has the given alignment.
    pub fn load_aligned(&self, ty: Type<'c>, address: Value<'c>, align: u64) -> Value<'c> {
        self.op("llvm.load", ty, &[address], &[self.alignment(align)])
    }

    fn store_with(
        &self,
        address: Value<'c>,
        value: Value<'c>,
        attributes: &[(&str, Attribute<'c>)],
    ) {
        self.insert(&NewOp {
            name: "llvm.store",
            operands: &[value, address],
            attributes,
            ..NewOp::default()
        });
    }

    /// `*address = value`, with the type's own alignment.
    pub fn store(&self, address: Value<'c>, value: Value<'c>) {
        self.store_with(address, value, &[]);
    }

    /// `*address = value`, with the given alignment.
    pub fn store_aligned(&self, address: Value<'c>, value: Value<'c>, align: u64) {
        self.store_with(address, value, &[self.alignment(align)]);
    }

    /// A store that no optimiser removes.
    pub fn store_volatile(&self, address: Value<'c>, value: Value<'c>) {
        self.store_with(address, value, &[("volatile_", self.cx.unit())]);
    }

    /// `memcpy(to, from, size)`
    pub fn copy(&self, to: Value<'c>, from: Value<'c>, size: Value<'c>) {
        let attributes = &[("isVolatile", self.cx.integer(1, 0))];
        self.insert(&NewOp {
            name: "llvm.intr.memcpy",
            operands: &[to, from, size],
            attributes,
            ..NewOp::default()
        });
    }

    /// A conversion such as `llvm.zext`, or nothing if the type is already right.
    pub fn cast(&self, name: &str, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        if value.r#type() == ty {
            value
        } else {
            self.op(name, ty, &[value], &[])
        }
    }

    /// An operation such as `llvm.add`.
    pub fn binary(&self, name: &str, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.op(name, left.r#type(), &[left, right], &[])
    }

    /// `llvm.icmp`
    pub fn compare(&self, how: Comparison, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.op(
            "llvm.icmp",
            self.types.i1,
            &[left, right],
            &[("predicate", self.cx.integer(64, how as i64))],
        )
    }

    /// `value == 0`
    pub fn is_zero(&self, value: Value<'c>) -> Value<'c> {
        self.compare(Comparison::Equal, value, self.zero(value.r#type()))
    }

    /// `value != 0`
    pub fn is_nonzero(&self, value: Value<'c>) -> Value<'c> {
        self.compare(Comparison::NotEqual, value, self.zero(value.r#type()))
    }

    /// `condition ? yes : no`
    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        self.op("llvm.select", yes.r#type(), &[condition, yes, no], &[])
    }

    /// A struct or an array of `members`. LLVM folds a constant one in quadratic time.
    pub fn aggregate(
        &self,
        ty: Type<'c>,
        members: impl IntoIterator<Item = Value<'c>>,
    ) -> Value<'c> {
        members
            .into_iter()
            .zip(0..)
            .fold(self.zero(ty), |whole, (member, index)| {
                self.op(
                    "llvm.insertvalue",
                    ty,
                    &[whole, member],
                    &[("position", self.cx.i64_array(&[index]))],
                )
            })
    }

    /// A member of a struct or an array.
    pub fn member(&self, whole: Value<'c>, index: usize, ty: Type<'c>) -> Value<'c> {
        self.op(
            "llvm.extractvalue",
            ty,
            &[whole],
            &[("position", self.cx.i64_array(&[index as i64]))],
        )
    }

    /// Calls a function of this module.
    pub fn call(
        &self,
        name: &str,
        result: Option<Type<'c>>,
        operands: &[Value<'c>],
    ) -> Option<Value<'c>> {
        let attributes = &[
            ("callee", self.cx.symbol(name)),
            ("op_bundle_sizes", self.cx.i32_array(&[])),
            (
                "operandSegmentSizes",
                self.cx.i32_array(&[operands.len() as i32, 0]),
            ),
        ];
        let results = result.as_slice();
        self.insert(&NewOp {
            name: "llvm.call",
            operands,
            results,
            attributes,
            ..NewOp::default()
        })
        .result(0)
    }

    /// Calls a function of this module that returns an `int`.
    pub fn call_for_status(&self, name: &str, operands: &[Value<'c>]) -> Value<'c> {
        self.call(name, Some(self.types.i32), operands)
            .expect("it was given a result")
    }

    /// Calls a C function, which is declared with the types of `operands` on first use.
    pub fn call_c(
        &self,
        name: &str,
        result: Option<Type<'c>>,
        operands: &[Value<'c>],
    ) -> Option<Value<'c>> {
        let params: Vec<_> = operands.iter().map(ValueLike::r#type).collect();
        let ty = self.cx.llvm_function_type(result, &params);
        if !self.symbols.borrow().is_declared_as(name, ty) {
            let extend = |&param| {
                if param == self.types.i32 {
                    vec![("llvm.signext", self.cx.unit())]
                } else {
                    vec![]
                }
            };
            let attributes =
                (self.host.extends_int() && params.contains(&self.types.i32)).then(|| {
                    self.cx.array(
                        &params
                            .iter()
                            .map(|param| self.cx.dictionary(&extend(param)))
                            .collect::<Vec<_>>(),
                    )
                });
            self.symbol(name, Binding::EXTERNAL)
                .parameters(attributes)
                .declare_function(ty);
        }
        self.call(name, result, operands)
    }

    /// Calls a C function that returns an `int`.
    pub fn call_c_for_status(&self, name: &str, operands: &[Value<'c>]) -> Value<'c> {
        self.call_c(name, Some(self.types.i32), operands)
            .expect("it was given a result")
    }

    pub(super) fn ret(&self, value: Option<Value<'c>>) {
        self.insert(&NewOp {
            name: "llvm.return",
            operands: value.as_slice(),
            ..NewOp::default()
        });
    }
}
