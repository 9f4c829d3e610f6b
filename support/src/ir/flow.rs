//! Following values from their definitions to their uses.

use super::{Block, Op, Type, TypeLike, Value, ValueLike};
use mlir_sys::*;
use std::{iter, marker::PhantomData};

/// A value's two ends.
pub trait ValueExt<'c> {
    /// The operation that has it as a result.
    fn definition(self) -> Option<Op<'c>>;
    /// Each operation that takes it, with the operand's index.
    fn uses(self) -> Vec<(Op<'c>, usize)>;
    /// Changes its type in place.
    fn retype(self, ty: Type<'c>);
}

impl<'c> ValueExt<'c> for Value<'c> {
    fn definition(self) -> Option<Op<'c>> {
        let raw = self.to_raw();
        // SAFETY: the getter follows its check.
        unsafe { mlirValueIsAOpResult(raw).then(|| Op::from_raw(mlirOpResultGetOwner(raw))) }
    }

    fn uses(self) -> Vec<(Op<'c>, usize)> {
        let mut uses = Vec::new();
        // SAFETY: the value is alive, and the list ends with null.
        unsafe {
            let mut next = mlirValueGetFirstUse(self.to_raw());
            while !mlirOpOperandIsNull(next) {
                uses.push((
                    Op::from_raw(mlirOpOperandGetOwner(next)),
                    mlirOpOperandGetOperandNumber(next) as usize,
                ));
                next = mlirOpOperandGetNextUse(next);
            }
        }
        uses
    }

    fn retype(self, ty: Type<'c>) {
        // SAFETY: the value is alive.
        unsafe { mlirValueSetType(self.to_raw(), ty.to_raw()) }
    }
}

impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr == other.0.ptr
    }
}

impl<'c> Block<'c> {
    /// Its last operation, if that is a terminator.
    pub fn terminator(self) -> Option<Op<'c>> {
        // SAFETY: the block is alive.
        unsafe { Op::from_nullable(mlirBlockGetTerminator(self.0)) }
    }
}

impl<'c> Op<'c> {
    /// Its results.
    pub fn results(self) -> impl Iterator<Item = Value<'c>> {
        (0..).map_while(move |index| self.result(index))
    }

    /// Changes the operand that [`ValueExt::uses`] gave the index of.
    pub fn set_operand(self, index: usize, value: Value<'c>) {
        // SAFETY: the operation is alive, and the index is below the count.
        unsafe {
            assert!((index as isize) < mlirOperationGetNumOperands(self.to_raw()));
            mlirOperationSetOperand(self.to_raw(), index as isize, value.to_raw());
        }
    }

    /// It, and then each operation around it.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |op| op.parent())
    }

    /// The block that it is in.
    pub fn block(self) -> Option<Block<'c>> {
        // SAFETY: the operation is alive.
        let block = unsafe { mlirOperationGetBlock(self.to_raw()) };
        (!block.ptr.is_null()).then_some(Block(block, PhantomData))
    }

    /// Whether `other` comes later in the same block.
    pub fn is_before(self, other: Self) -> bool {
        // SAFETY: both are alive, and in one block.
        self.block() == other.block()
            && unsafe { mlirOperationIsBeforeInBlock(self.to_raw(), other.to_raw()) }
    }

    /// The blocks of all its regions, each with whether it is a region's first.
    pub fn blocks(self) -> Vec<(Block<'c>, bool)> {
        let mut blocks = Vec::new();
        // SAFETY: the operation is alive, and each list ends with null.
        unsafe {
            let mut region = mlirOperationGetFirstRegion(self.to_raw());
            while !region.ptr.is_null() {
                let (mut block, start) = (mlirRegionGetFirstBlock(region), blocks.len());
                while !block.ptr.is_null() {
                    blocks.push((Block(block, PhantomData), blocks.len() == start));
                    block = mlirBlockGetNextInRegion(block);
                }
                region = mlirRegionGetNextInOperation(region);
            }
        }
        blocks
    }
}
