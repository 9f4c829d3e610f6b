//! Reading attributes. Each reader gives `None` for an attribute of another kind.

use super::{Attribute, Type};
use crate::ffi;
use melior::ir::AttributeLike;
use mlir_sys::*;

/// Readers for builtin attributes that, unlike melior's, take any bytes.
pub trait AttributeExt<'c>: Sized {
    /// A string's bytes, or a flat symbol reference's.
    fn bytes(self) -> Option<&'c [u8]>;
    /// An integer of up to 64 bits, sign-extended.
    fn integer(self) -> Option<i64>;
    /// The type in a type attribute.
    fn held_type(self) -> Option<Type<'c>>;
    /// The elements of `[…]`.
    fn elements(self) -> Option<Vec<Attribute<'c>>>;
    /// The elements of `array<i32: …>`.
    fn i32_elements(self) -> Option<Vec<i32>>;
    /// The type of a number, or the element type and count of a `dense` list, with their bytes in
    /// little-endian order. A list of equal numbers holds only one, and `i1` takes a byte.
    fn numbers(self) -> Option<(Type<'c>, Option<u64>, Vec<u8>)>;

    /// Like [`bytes`](Self::bytes), if they are UTF-8.
    fn text(self) -> Option<&'c str> {
        str::from_utf8(self.bytes()?).ok()
    }
}

impl<'c> AttributeExt<'c> for Attribute<'c> {
    fn bytes(self) -> Option<&'c [u8]> {
        let raw = self.to_raw();
        // SAFETY: each getter follows its check, and the context owns the bytes.
        unsafe {
            if mlirAttributeIsAString(raw) {
                return Some(ffi::bytes(mlirStringAttrGetValue(raw)));
            }
            mlirAttributeIsAFlatSymbolRef(raw)
                .then(|| ffi::bytes(mlirFlatSymbolRefAttrGetValue(raw)))
        }
    }

    fn integer(self) -> Option<i64> {
        // SAFETY: the getter follows its check.
        self.is_integer()
            .then(|| unsafe { mlirIntegerAttrGetValueSInt(self.to_raw()) })
    }

    fn held_type(self) -> Option<Type<'c>> {
        // SAFETY: the getter follows its check.
        self.is_type()
            .then(|| unsafe { Type::from_raw(mlirTypeAttrGetValue(self.to_raw())) })
    }

    fn elements(self) -> Option<Vec<Attribute<'c>>> {
        let raw = self.to_raw();
        // SAFETY: the getters follow their check, and stay below the count.
        self.is_array().then(|| unsafe {
            let element = |index| Attribute::from_raw(mlirArrayAttrGetElement(raw, index));
            (0..mlirArrayAttrGetNumElements(raw)).map(element).collect()
        })
    }

    fn i32_elements(self) -> Option<Vec<i32>> {
        let raw = self.to_raw();
        // SAFETY: the getters follow their check, and stay below the count.
        self.is_dense_i32_array().then(|| unsafe {
            (0..mlirDenseArrayGetNumElements(raw))
                .map(|at| mlirDenseI32ArrayGetElement(raw, at))
                .collect()
        })
    }

    fn numbers(self) -> Option<(Type<'c>, Option<u64>, Vec<u8>)> {
        let raw = self.to_raw();
        let is_list = self.is_dense_int_elements() || self.is_dense_fp_elements();
        if !is_list && !self.is_integer() && !self.is_float() {
            return None;
        }
        // SAFETY: a number becomes a list of one, whose raw data the context owns. It holds whole
        // bytes for each stored element, except for `i1`, which is read apart.
        unsafe {
            let list = if is_list {
                raw
            } else {
                let ty = mlirRankedTensorTypeGet(
                    1,
                    &1,
                    mlirAttributeGetType(raw),
                    mlirAttributeGetNull(),
                );
                mlirDenseElementsAttrSplatGet(ty, raw)
            };
            let element = mlirShapedTypeGetElementType(mlirAttributeGetType(list));
            let bits = match () {
                () if mlirTypeIsAInteger(element) => mlirIntegerTypeGetWidth(element),
                () if mlirTypeIsAFloat(element) => mlirFloatTypeGetWidth(element),
                () => return None,
            };
            let count = mlirElementsAttrGetNumElements(list);
            let stored = if mlirDenseElementsAttrIsSplat(list) {
                count.min(1)
            } else {
                count
            } as usize;
            let bytes = if bits == 1 {
                (0..stored)
                    .map(|at| mlirDenseElementsAttrGetBoolValue(list, at as isize).into())
                    .collect()
            } else {
                let length = stored * bits.div_ceil(8) as usize;
                ffi::bytes(MlirStringRef {
                    data: mlirDenseElementsAttrGetRawData(list).cast(),
                    length,
                })
                .to_vec()
            };
            Some((
                Type::from_raw(element),
                is_list.then_some(count as u64),
                bytes,
            ))
        }
    }
}
