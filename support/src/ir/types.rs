//! Reading types. Each reader gives `None` for a type of another kind.

use super::{Type, TypeLike};
use mlir_sys::*;

/// Readers for the builtin and `llvm` types that parameters are made of.
pub trait TypeExt<'c> {
    /// An integer's width, and whether it is a `uiN`.
    fn integer_parts(self) -> Option<(u32, bool)>;
    /// The element and length of a one-dimensional vector of fixed size.
    fn vector_parts(self) -> Option<(Type<'c>, u64)>;
    /// The members of an `!llvm.struct` that has a body, and whether it is packed.
    fn struct_parts(self) -> Option<(Vec<Type<'c>>, bool)>;
    /// A builtin function type's parameters and its number of results.
    fn function_parts(self) -> Option<(Vec<Type<'c>>, usize)>;
    /// The address space of an `!llvm.ptr`.
    fn pointer_space(self) -> Option<u32>;
    /// A key that two types share only if they are equal.
    fn key(self) -> usize;
}

impl<'c> TypeExt<'c> for Type<'c> {
    fn integer_parts(self) -> Option<(u32, bool)> {
        let raw = self.to_raw();
        // SAFETY: the getters follow their check.
        self.is_integer()
            .then(|| unsafe { (mlirIntegerTypeGetWidth(raw), mlirIntegerTypeIsUnsigned(raw)) })
    }

    fn vector_parts(self) -> Option<(Type<'c>, u64)> {
        let raw = self.to_raw();
        // SAFETY: the getters follow their checks.
        unsafe {
            let is_plain = self.is_vector()
                && mlirShapedTypeGetRank(raw) == 1
                && !mlirVectorTypeIsScalable(raw);
            is_plain.then(|| {
                (
                    Type::from_raw(mlirShapedTypeGetElementType(raw)),
                    mlirShapedTypeGetDimSize(raw, 0) as u64,
                )
            })
        }
    }

    fn struct_parts(self) -> Option<(Vec<Type<'c>>, bool)> {
        let raw = self.to_raw();
        // SAFETY: the getters follow their checks, and stay below the count.
        unsafe {
            (mlirTypeIsALLVMStructType(raw) && !mlirLLVMStructTypeIsOpaque(raw)).then(|| {
                let member = |index| Type::from_raw(mlirLLVMStructTypeGetElementType(raw, index));
                let members = (0..mlirLLVMStructTypeGetNumElementTypes(raw)).map(member);
                (members.collect(), mlirLLVMStructTypeIsPacked(raw))
            })
        }
    }

    fn function_parts(self) -> Option<(Vec<Type<'c>>, usize)> {
        let raw = self.to_raw();
        // SAFETY: the getters follow their check, and stay below the count.
        self.is_function().then(|| unsafe {
            let input = |index| Type::from_raw(mlirFunctionTypeGetInput(raw, index));
            let inputs = (0..mlirFunctionTypeGetNumInputs(raw)).map(input);
            (
                inputs.collect(),
                mlirFunctionTypeGetNumResults(raw) as usize,
            )
        })
    }

    fn pointer_space(self) -> Option<u32> {
        let raw = self.to_raw();
        // SAFETY: the getter follows its check.
        unsafe { mlirTypeIsALLVMPointerType(raw).then(|| mlirLLVMPointerTypeGetAddressSpace(raw)) }
    }

    fn key(self) -> usize {
        self.to_raw().ptr.addr()
    }
}
