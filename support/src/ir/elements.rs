//! What attributes are made of, whatever their dialect.

use super::{Attribute, Op};
use melior::ir::AttributeLike;
use mlir_sys::*;
use std::ffi::c_void;

unsafe extern "C" {
    fn rcirVisitChildren(
        attribute: MlirAttribute,
        visit: unsafe extern "C" fn(MlirAttribute, *mut c_void),
        data: *mut c_void,
    );
    fn rcirReplaceAttributes(op: MlirOperation, pairs: *const [MlirAttribute; 2], count: usize);
}

/// The attributes and types that `attribute` holds directly, in the order of its parameters, with
/// each type as a type attribute.
pub fn children(attribute: Attribute<'_>) -> Vec<Attribute<'_>> {
    unsafe extern "C" fn push(child: MlirAttribute, list: *mut c_void) {
        // SAFETY: the pointer is to the list below, and the context owns the child.
        unsafe { (*list.cast::<Vec<Attribute>>()).push(Attribute::from_raw(child)) }
    }
    let mut list: Vec<Attribute> = Vec::new();
    // SAFETY: the list outlives the call.
    unsafe { rcirVisitChildren(attribute.to_raw(), push, (&raw mut list).cast()) };
    list
}

impl<'c> Op<'c> {
    /// Replaces the first of each pair by the second, in every attribute and type in and below it.
    pub fn replace_attributes(self, pairs: &[[Attribute<'c>; 2]]) {
        let raw: Vec<_> = pairs
            .iter()
            .map(|pair| pair.map(|it| it.to_raw()))
            .collect();
        // SAFETY: the operation is alive, and the list has the stated length.
        unsafe { rcirReplaceAttributes(self.to_raw(), raw.as_ptr(), raw.len()) }
    }
}
