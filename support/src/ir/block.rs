//! Blocks, and places to insert an operation.

use super::{Location, Op, Type, TypeLike, Value};
use melior::Context;
use mlir_sys::*;
use std::{iter, marker::PhantomData};

/// A block inside some operation.
#[derive(Clone, Copy)]
pub struct Block<'c>(pub(super) MlirBlock, pub(super) PhantomData<&'c Context>);

/// Where a new operation goes.
#[derive(Clone, Copy)]
pub enum Place<'c> {
    /// After a block's last operation.
    End(Block<'c>),
    /// In front of an operation.
    Before(Op<'c>),
}

impl Place<'_> {
    /// # Safety
    /// `op` must be in no block. The block here takes it over.
    pub(super) unsafe fn insert(self, op: MlirOperation) {
        // SAFETY: as the caller promises, and the place is alive.
        unsafe {
            match self {
                Place::End(block) => mlirBlockAppendOwnedOperation(block.0, op),
                Place::Before(next) => {
                    let next = next.to_raw();
                    mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(next), next, op);
                }
            }
        }
    }
}

impl<'c> Block<'c> {
    /// Its first operation.
    pub fn first_op(self) -> Option<Op<'c>> {
        // SAFETY: the block is alive.
        unsafe { Op::from_nullable(mlirBlockGetFirstOperation(self.0)) }
    }

    /// Its operations. The one just given may be erased.
    pub fn ops(self) -> impl Iterator<Item = Op<'c>> {
        let mut next = self.first_op();
        iter::from_fn(move || next.inspect(|op| next = op.next()))
    }

    /// Its arguments.
    pub fn arguments(self) -> Vec<Value<'c>> {
        // SAFETY: the block is alive, and the index stays below the count.
        unsafe {
            let argument = |index| Value::from_raw(mlirBlockGetArgument(self.0, index));
            (0..mlirBlockGetNumArguments(self.0))
                .map(argument)
                .collect()
        }
    }

    /// Adds a block at the end of this one's region.
    pub fn append_sibling(self, arguments: &[Type<'c>], location: Location<'c>) -> Self {
        // SAFETY: a block that has a handle is in a region.
        Self::append_to(
            unsafe { mlirBlockGetParentRegion(self.0) },
            arguments,
            location,
        )
    }

    pub(super) fn append_to(
        region: MlirRegion,
        arguments: &[Type<'c>],
        location: Location<'c>,
    ) -> Self {
        let types: Vec<_> = arguments.iter().map(TypeLike::to_raw).collect();
        let locations = vec![location.to_raw(); types.len()];
        // SAFETY: both lists have the stated length, and the region takes the block over.
        unsafe {
            let block = mlirBlockCreate(types.len() as isize, types.as_ptr(), locations.as_ptr());
            mlirRegionAppendOwnedBlock(region, block);
            Self(block, PhantomData)
        }
    }
}
