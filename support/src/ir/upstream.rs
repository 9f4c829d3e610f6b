//! The types and attributes that a program in upstream's `gpu` dialect is made of.

use super::{Attribute, AttributeExt, Cx, Type, TypeLike};
use crate::ffi;
use melior::ir::AttributeLike;
use mlir_sys::*;

/// A ranked memref with a strided layout. `None` stands for a `?`.
pub struct Memref<'c> {
    /// The type of its elements.
    pub element: Type<'c>,
    /// Its memory space, if that is a number.
    pub space: Option<u32>,
    /// Elements between the pointer and the first one.
    pub offset: Option<i64>,
    /// Its shape.
    pub sizes: Vec<Option<i64>>,
    /// In elements.
    pub strides: Vec<Option<i64>>,
    /// Whether the layout is the default, in which each stride is the product of the later sizes.
    pub is_packed: bool,
}

impl<'c> Memref<'c> {
    /// `None` for another type.
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let raw = ty.is_mem_ref().then_some(ty.to_raw())?;
        let known = |value: i64| (value != i64::MIN).then_some(value);
        // SAFETY: the type is a memref, and there is room for a stride in each dimension.
        unsafe {
            let rank = mlirShapedTypeGetRank(raw) as isize;
            let (mut strides, mut offset) = (vec![0; rank as usize], 0);
            if mlirMemRefTypeGetStridesAndOffset(raw, strides.as_mut_ptr(), &mut offset).value == 0
            {
                return None;
            }
            let space = Attribute::from_option_raw(mlirMemRefTypeGetMemorySpace(raw));
            Some(Self {
                element: Type::from_raw(mlirShapedTypeGetElementType(raw)),
                space: space.map_or(Some(0), |it| it.integer()?.try_into().ok()),
                offset: known(offset),
                sizes: (0..rank)
                    .map(|at| known(mlirShapedTypeGetDimSize(raw, at)))
                    .collect(),
                strides: strides.into_iter().map(known).collect(),
                is_packed: mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(raw)),
            })
        }
    }
}

/// The type of the elements of a memref, a vector or a complex number.
pub fn element_type(ty: Type<'_>) -> Option<Type<'_>> {
    let raw = ty.to_raw();
    // SAFETY: each getter follows its check.
    unsafe {
        if mlirTypeIsAComplex(raw) {
            return Some(Type::from_raw(mlirComplexTypeGetElementType(raw)));
        }
        mlirTypeIsAShaped(raw).then(|| Type::from_raw(mlirShapedTypeGetElementType(raw)))
    }
}

/// The width of any floating-point type.
pub fn float_bits(ty: Type) -> Option<u32> {
    // SAFETY: the getter follows its check.
    unsafe { mlirTypeIsAFloat(ty.to_raw()).then(|| mlirFloatTypeGetWidth(ty.to_raw())) }
}

/// Whether `ty` is `!gpu.async.token`.
pub fn is_gpu_token(ty: Type) -> bool {
    // SAFETY: the type is alive.
    unsafe { mlirTypeIsAGPUAsyncTokenType(ty.to_raw()) }
}

/// A `#gpu.object`.
pub struct GpuObject<'c> {
    /// `#nvvm.target` or the like.
    pub target: Attribute<'c>,
    /// Its contents.
    pub bytes: &'c [u8],
    /// Whether they are assembly text.
    pub is_assembly: bool,
    /// Its `#gpu.kernel_table`.
    pub kernels: Option<Attribute<'c>>,
}

impl<'c> GpuObject<'c> {
    /// `None` for another attribute.
    pub fn of(attribute: Attribute<'c>) -> Option<Self> {
        const ASSEMBLY: u32 = 2;
        let raw = attribute.to_raw();
        // SAFETY: the getters follow their check, and the context owns the bytes.
        unsafe {
            mlirAttributeIsAGPUObjectAttr(raw).then(|| Self {
                target: Attribute::from_raw(mlirGPUObjectAttrGetTarget(raw)),
                bytes: ffi::bytes(mlirGPUObjectAttrGetObject(raw)),
                is_assembly: mlirGPUObjectAttrGetFormat(raw) == ASSEMBLY,
                kernels: Attribute::from_option_raw(mlirGPUObjectAttrGetKernels(raw)),
            })
        }
    }
}

impl<'c> Cx<'c> {
    /// `!llvm.ptr<space>`
    pub fn pointer_type_in(self, space: u32) -> Type<'c> {
        // SAFETY: the context is alive, and owns the result.
        unsafe { Type::from_raw(mlirLLVMPointerTypeGet(self.0, space)) }
    }

    /// `(params…) -> (results…)`
    pub fn function_type(self, params: &[Type<'c>], results: &[Type<'c>]) -> Type<'c> {
        let [params, results] = [params, results].map(super::context::raw_types);
        let (param_count, result_count) = (params.len() as isize, results.len() as isize);
        // SAFETY: both lists have the stated length, and the context owns the result.
        unsafe {
            Type::from_raw(mlirFunctionTypeGet(
                self.0,
                param_count,
                params.as_ptr(),
                result_count,
                results.as_ptr(),
            ))
        }
    }
}

/// The parameters and the results of a builtin function type. Of an `!llvm.func`, the parameters.
pub fn signature(ty: Type<'_>) -> Option<[Vec<Type<'_>>; 2]> {
    let raw = ty.to_raw();
    type Count = unsafe extern "C" fn(MlirType) -> isize;
    type Get = unsafe extern "C" fn(MlirType, isize) -> MlirType;
    // SAFETY: the getters follow their check, and stay below the count.
    unsafe {
        let list = |count: Count, get: Get| {
            (0..count(raw))
                .map(|at| Type::from_raw(get(raw, at)))
                .collect()
        };
        if ty.is_function() {
            let params = list(mlirFunctionTypeGetNumInputs, mlirFunctionTypeGetInput);
            return Some([
                params,
                list(mlirFunctionTypeGetNumResults, mlirFunctionTypeGetResult),
            ]);
        }
        let is_llvm = ty.to_string().starts_with("!llvm.func<");
        is_llvm.then(|| {
            [
                list(
                    mlirLLVMFunctionTypeGetNumInputs,
                    mlirLLVMFunctionTypeGetInput,
                ),
                Vec::new(),
            ]
        })
    }
}
