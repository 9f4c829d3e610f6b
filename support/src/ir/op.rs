//! Operations.

use super::{Attribute, Block, Cx, Location, Place, Type, TypeLike, Value, ValueLike};
use crate::{
    Failed,
    ffi::{self, string_ref},
};
use melior::{
    Context,
    ir::{AttributeLike, Module},
};
use mlir_sys::*;
use std::{io, marker::PhantomData};

/// An operation that is in some module.
#[derive(Clone, Copy)]
pub struct Op<'c>(MlirOperation, PhantomData<&'c Context>);

impl PartialEq for Op<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr == other.0.ptr
    }
}

impl<'c> Op<'c> {
    /// The operation of a melior module.
    pub fn of(module: &'c Module) -> Self {
        Self(module.as_operation().to_raw(), PhantomData)
    }

    /// # Safety
    /// `raw` must be an operation that lives for `'c`.
    pub unsafe fn from_raw(raw: MlirOperation) -> Self {
        Self(raw, PhantomData)
    }

    /// # Safety
    /// `raw` must be null, or an operation that lives for `'c`.
    pub unsafe fn from_nullable(raw: MlirOperation) -> Option<Self> {
        (!raw.ptr.is_null()).then_some(Self(raw, PhantomData))
    }

    /// The C API's handle.
    pub fn to_raw(self) -> MlirOperation {
        self.0
    }

    /// Its context.
    pub fn cx(self) -> Cx<'c> {
        // SAFETY: the operation is alive.
        Cx(unsafe { mlirOperationGetContext(self.0) }, PhantomData)
    }

    /// Its name with the dialect's, or nothing for an unregistered one that is not UTF-8.
    pub fn name(self) -> &'c str {
        // SAFETY: the operation is alive, and the context owns the name.
        str::from_utf8(unsafe { ffi::bytes(mlirIdentifierStr(mlirOperationGetName(self.0))) })
            .unwrap_or_default()
    }

    /// Its place in the input.
    pub fn location(self) -> Location<'c> {
        // SAFETY: the operation is alive.
        unsafe { Location::from_raw(mlirOperationGetLocation(self.0)) }
    }

    /// An inherent or discardable attribute.
    pub fn attribute(self, name: &str) -> Option<Attribute<'c>> {
        // SAFETY: the operation is alive, and null becomes `None`.
        unsafe {
            Attribute::from_option_raw(mlirOperationGetAttributeByName(self.0, string_ref(name)))
        }
    }

    /// Adds or replaces an attribute.
    pub fn set_attribute(self, name: &str, value: Attribute<'c>) {
        // SAFETY: the operation is alive.
        unsafe { mlirOperationSetAttributeByName(self.0, string_ref(name), value.to_raw()) }
    }

    /// Removes an attribute, if it is there.
    pub fn remove_attribute(self, name: &str) {
        // SAFETY: the operation is alive.
        unsafe { mlirOperationRemoveAttributeByName(self.0, string_ref(name)) };
    }

    /// Its operands.
    pub fn operands(self) -> Vec<Value<'c>> {
        // SAFETY: the operation is alive, and the index stays below the count.
        unsafe {
            let operand = |index| Value::from_raw(mlirOperationGetOperand(self.0, index));
            (0..mlirOperationGetNumOperands(self.0))
                .map(operand)
                .collect()
        }
    }

    /// One of its results.
    pub fn result(self, index: usize) -> Option<Value<'c>> {
        let index = index as isize;
        // SAFETY: the operation is alive, and the index is below the count.
        unsafe {
            (index < mlirOperationGetNumResults(self.0))
                .then(|| Value::from_raw(mlirOperationGetResult(self.0, index)))
        }
    }

    /// The operation around it.
    pub fn parent(self) -> Option<Self> {
        // SAFETY: the operation is alive.
        unsafe { Self::from_nullable(mlirOperationGetParentOperation(self.0)) }
    }

    /// The operation after it in its block.
    pub fn next(self) -> Option<Self> {
        // SAFETY: the operation is alive.
        unsafe { Self::from_nullable(mlirOperationGetNextInBlock(self.0)) }
    }

    /// The first block of its first region.
    pub fn body(self) -> Option<Block<'c>> {
        // SAFETY: the operation is alive, and each step is checked for null.
        unsafe {
            let region = mlirOperationGetFirstRegion(self.0);
            let block = (!region.ptr.is_null()).then(|| mlirRegionGetFirstBlock(region))?;
            (!block.ptr.is_null()).then_some(Block(block, PhantomData))
        }
    }

    /// The operations in its [`body`](Self::body).
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.body().into_iter().flat_map(Block::ops)
    }

    /// The modules among its [`children`](Self::children).
    pub fn inner_modules(self) -> impl Iterator<Item = Self> {
        self.children().filter(|op| op.name() == "builtin.module")
    }

    /// Adds a block at the end of its first region.
    pub fn append_block(self, arguments: &[Type<'c>]) -> Block<'c> {
        // SAFETY: the operation is alive.
        let region = unsafe { mlirOperationGetFirstRegion(self.0) };
        assert!(!region.ptr.is_null(), "the operation has a region");
        Block::append_to(region, arguments, self.location())
    }

    /// Visits everything inside it, outer operations first, entering those that `visit` accepts.
    pub fn walk(self, visit: &mut impl FnMut(Self) -> bool) {
        // SAFETY: the operation is alive, and each list ends with null.
        unsafe {
            let mut region = mlirOperationGetFirstRegion(self.0);
            while !region.ptr.is_null() {
                let mut block = mlirRegionGetFirstBlock(region);
                while !block.ptr.is_null() {
                    for op in Block(block, PhantomData).ops() {
                        if visit(op) {
                            op.walk(visit);
                        }
                    }
                    block = mlirBlockGetNextInRegion(block);
                }
                region = mlirRegionGetNextInOperation(region);
            }
        }
    }

    /// Erases it. Nothing may still use its results.
    pub fn erase(self) {
        // SAFETY: the operation is alive until now.
        unsafe { mlirOperationDestroy(self.0) }
    }

    /// Erases it, and has the users of its results use `values`.
    pub fn replace_with(self, values: &[Value<'c>]) {
        for (index, value) in values.iter().enumerate() {
            let result = self
                .result(index)
                .expect("there is a result for each value");
            // SAFETY: both values are alive.
            unsafe { mlirValueReplaceAllUsesOfWith(result.to_raw(), value.to_raw()) }
        }
        self.erase();
    }

    /// Verifies it and all inside it.
    pub fn verify(self) -> Result<(), Failed> {
        // SAFETY: the operation is alive.
        if unsafe { mlirOperationVerify(self.0) } {
            Ok(())
        } else {
            Err(Failed)
        }
    }

    /// Writes it as text, without verifying it again.
    pub fn print(self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        // SAFETY: the operation is alive, and the flags live only in this block.
        ffi::write_through(&mut out, |callback, data| unsafe {
            let flags = mlirOpPrintingFlagsCreate();
            mlirOpPrintingFlagsAssumeVerified(flags);
            mlirOperationPrintWithFlags(self.0, flags, Some(callback), data);
            mlirOpPrintingFlagsDestroy(flags);
        })?;
        io::Write::flush(&mut out)
    }
}

/// The description of an operation to create. Its dialect must be loaded.
#[derive(Default)]
pub struct NewOp<'a, 'c> {
    /// Its name, with the dialect's.
    pub name: &'a str,
    /// Its operands.
    pub operands: &'a [Value<'c>],
    /// The types of its results.
    pub results: &'a [Type<'c>],
    /// Its attributes, `operandSegmentSizes` included.
    pub attributes: &'a [(&'a str, Attribute<'c>)],
    /// The blocks that it branches to.
    pub successors: &'a [Block<'c>],
    /// Whether it has a region, which starts with no block.
    pub region: bool,
}

impl<'c> NewOp<'_, 'c> {
    /// Creates the operation at `place`.
    pub fn insert(&self, place: Place<'c>, location: Location<'c>) -> Op<'c> {
        // SAFETY: each list is copied in with its length. `mlirOperationCreate` frees the copies
        // and takes the region over, and the block takes the operation over.
        unsafe {
            let mut state = mlirOperationStateGet(string_ref(self.name), location.to_raw());
            macro_rules! add {
                ($adder:ident, $list:expr) => {
                    let list: Vec<_> = $list;
                    if !list.is_empty() {
                        $adder(&mut state, list.len() as isize, list.as_ptr());
                    }
                };
            }

            add!(
                mlirOperationStateAddOperands,
                self.operands.iter().map(ValueLike::to_raw).collect()
            );
            add!(
                mlirOperationStateAddResults,
                self.results.iter().map(TypeLike::to_raw).collect()
            );
            add!(
                mlirOperationStateAddSuccessors,
                self.successors.iter().map(|it| it.0).collect()
            );

            if self.region {
                mlirOperationStateAddOwnedRegions(&mut state, 1, &mlirRegionCreate());
            }
            let op = mlirOperationCreate(&mut state);
            // Given at creation, they would first become a dictionary that the context keeps for good.
            for (name, value) in self.attributes {
                mlirOperationSetAttributeByName(op, string_ref(name), value.to_raw());
            }
            place.insert(op);
            Op(op, PhantomData)
        }
    }
}
