//! Making types and attributes.

use super::{Attribute, Location, Type, TypeLike};
use crate::ffi::string_ref;
use melior::{Context, dialect::DialectRegistry, ir::AttributeLike};
use mlir_sys::*;
use std::marker::PhantomData;

/// A linkage of the `llvm` dialect, numbered as in the C API.
#[allow(missing_docs, reason = "LLVM's own names")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    LinkOnceOdr = 3,
    Weak = 4,
    WeakOdr = 5,
    Appending = 6,
    Internal = 7,
    Private = 8,
    ExternWeak = 9,
}

/// A borrowed context. What is made from the `llvm` dialect needs that dialect loaded.
#[derive(Clone, Copy)]
pub struct Cx<'c>(pub(super) MlirContext, pub(super) PhantomData<&'c Context>);

/// Wraps what a getter of the C API returns.
macro_rules! make {
    ($wrapper:ident, $call:expr) => {
        // SAFETY: the context is alive, owns the result, and copies what the arguments point at.
        unsafe { $wrapper::from_raw($call) }
    };
}

pub(super) fn raw_types(types: &[Type]) -> Vec<MlirType> {
    types.iter().map(TypeLike::to_raw).collect()
}

impl<'c> Cx<'c> {
    /// Borrows `context`.
    pub fn new(context: &'c Context) -> Self {
        Self(context.to_raw(), PhantomData)
    }

    /// The C API's handle.
    pub fn to_raw(self) -> MlirContext {
        self.0
    }

    /// Makes the dialects and extensions of `registry` available.
    pub fn append(self, registry: &DialectRegistry) {
        // SAFETY: both are alive, and the registry is copied.
        unsafe { mlirContextAppendDialectRegistry(self.0, registry.to_raw()) }
    }

    /// Loads a dialect that is available.
    pub fn load_dialect(self, name: &str) {
        // SAFETY: the name lives for the call.
        unsafe { mlirContextGetOrLoadDialect(self.0, string_ref(name)) };
    }

    /// A place in a file. Line 0 stands for the whole file.
    pub fn location(self, file: &str, line: u32, column: u32) -> Location<'c> {
        make!(
            Location,
            mlirLocationFileLineColGet(self.0, string_ref(file), line, column)
        )
    }

    /// `iN`
    pub fn int_type(self, bits: u32) -> Type<'c> {
        make!(Type, mlirIntegerTypeGet(self.0, bits))
    }

    /// `f16`
    pub fn f16_type(self) -> Type<'c> {
        make!(Type, mlirF16TypeGet(self.0))
    }

    /// `bf16`
    pub fn bf16_type(self) -> Type<'c> {
        make!(Type, mlirBF16TypeGet(self.0))
    }

    /// `f32`
    pub fn f32_type(self) -> Type<'c> {
        make!(Type, mlirF32TypeGet(self.0))
    }

    /// `f64`
    pub fn f64_type(self) -> Type<'c> {
        make!(Type, mlirF64TypeGet(self.0))
    }

    /// `!llvm.ptr`
    pub fn pointer_type(self) -> Type<'c> {
        make!(Type, mlirLLVMPointerTypeGet(self.0, 0))
    }

    /// `!llvm.void`
    pub fn void_type(self) -> Type<'c> {
        make!(Type, mlirLLVMVoidTypeGet(self.0))
    }

    /// `vector<N x T>`
    pub fn vector_type(self, element: Type<'c>, count: u64) -> Type<'c> {
        let shape = [count as i64];
        make!(Type, mlirVectorTypeGet(1, shape.as_ptr(), element.to_raw()))
    }

    /// `!llvm.array<N x T>`
    pub fn array_type(self, element: Type<'c>, count: u64) -> Type<'c> {
        match u32::try_from(count) {
            Ok(count) => make!(Type, mlirLLVMArrayTypeGet(element.to_raw(), count)),
            // The C API counts in 32 bits.
            Err(_) => {
                let text = format!("!llvm.array<{count} x {element}>\0");
                make!(
                    Type,
                    mlirTypeParseGet(self.0, string_ref(&text[..text.len() - 1]))
                )
            }
        }
    }

    /// `!llvm.struct<(…)>`
    pub fn struct_type(self, members: &[Type<'c>], packed: bool) -> Type<'c> {
        let raw = raw_types(members);
        make!(
            Type,
            mlirLLVMStructTypeLiteralGet(self.0, raw.len() as isize, raw.as_ptr(), packed)
        )
    }

    /// `!llvm.func<R (…)>`
    pub fn llvm_function_type(self, result: Option<Type<'c>>, params: &[Type<'c>]) -> Type<'c> {
        let (result, raw) = (
            result.unwrap_or_else(|| self.void_type()),
            raw_types(params),
        );
        make!(
            Type,
            mlirLLVMFunctionTypeGet(result.to_raw(), raw.len() as isize, raw.as_ptr(), false)
        )
    }

    /// A string of any bytes.
    pub fn string(self, bytes: &(impl AsRef<[u8]> + ?Sized)) -> Attribute<'c> {
        make!(Attribute, mlirStringAttrGet(self.0, string_ref(bytes)))
    }

    /// `value : iN`
    pub fn integer(self, bits: u32, value: i64) -> Attribute<'c> {
        let ty = self.int_type(bits);
        make!(Attribute, mlirIntegerAttrGet(ty.to_raw(), value))
    }

    /// `unit`
    pub fn unit(self) -> Attribute<'c> {
        make!(Attribute, mlirUnitAttrGet(self.0))
    }

    /// A type as an attribute.
    pub fn type_attribute(self, ty: Type<'c>) -> Attribute<'c> {
        make!(Attribute, mlirTypeAttrGet(ty.to_raw()))
    }

    /// `@name`
    pub fn symbol(self, name: &str) -> Attribute<'c> {
        make!(
            Attribute,
            mlirFlatSymbolRefAttrGet(self.0, string_ref(name))
        )
    }

    /// `@table::@name`
    pub fn nested_symbol(self, table: &str, name: &str) -> Attribute<'c> {
        let leaf = self.symbol(name).to_raw();
        make!(
            Attribute,
            mlirSymbolRefAttrGet(self.0, string_ref(table), 1, &leaf)
        )
    }

    /// `[…]`
    pub fn array(self, elements: &[Attribute<'c>]) -> Attribute<'c> {
        let raw: Vec<_> = elements.iter().map(AttributeLike::to_raw).collect();
        make!(
            Attribute,
            mlirArrayAttrGet(self.0, raw.len() as isize, raw.as_ptr())
        )
    }

    /// `{name = value, …}`
    pub fn dictionary(self, entries: &[(&str, Attribute<'c>)]) -> Attribute<'c> {
        let raw = self.named(entries);
        make!(
            Attribute,
            mlirDictionaryAttrGet(self.0, raw.len() as isize, raw.as_ptr())
        )
    }

    /// `array<i32: …>`
    pub fn i32_array(self, values: &[i32]) -> Attribute<'c> {
        make!(
            Attribute,
            mlirDenseI32ArrayGet(self.0, values.len() as isize, values.as_ptr())
        )
    }

    /// `array<i64: …>`
    pub fn i64_array(self, values: &[i64]) -> Attribute<'c> {
        make!(
            Attribute,
            mlirDenseI64ArrayGet(self.0, values.len() as isize, values.as_ptr())
        )
    }

    /// `dense<[…]> : tensor<N x i32>`
    pub fn dense_i32(self, values: &[u32]) -> Attribute<'c> {
        let (shape, element) = ([values.len() as i64], self.int_type(32).to_raw());
        make!(Attribute, {
            let ty = mlirRankedTensorTypeGet(1, shape.as_ptr(), element, mlirAttributeGetNull());
            mlirDenseElementsAttrUInt32Get(ty, values.len() as isize, values.as_ptr())
        })
    }

    /// `#llvm.linkage<…>`
    pub fn linkage(self, linkage: Linkage) -> Attribute<'c> {
        make!(
            Attribute,
            mlirLLVMLinkageAttrGet(self.0, linkage as MlirLLVMLinkage)
        )
    }

    /// An attribute that the C API cannot make, from text in the program such as `#llvm.zero`.
    pub fn literal(self, text: &'static std::ffi::CStr) -> Attribute<'c> {
        let attribute = make!(
            Attribute,
            mlirAttributeParseGet(self.0, string_ref(text.to_bytes()))
        );
        assert!(
            !attribute.to_raw().ptr.is_null(),
            "{text:?} is an attribute"
        );
        attribute
    }

    fn named(self, entries: &[(&str, Attribute<'c>)]) -> Vec<MlirNamedAttribute> {
        let name = |(name, value): &(&str, Attribute)| MlirNamedAttribute {
            // SAFETY: the context is alive, and copies the name.
            name: unsafe { mlirIdentifierGet(self.0, string_ref(name)) },
            attribute: value.to_raw(),
        };
        entries.iter().map(name).collect()
    }
}
