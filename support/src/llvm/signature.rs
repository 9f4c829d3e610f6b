//! How a function is called, in the words of the `llvm` dialect.

use super::{Global, global::attribute_kind, take_message};
use llvm_sys::{LLVMAttributeReturnIndex, LLVMTypeKind::*, core::*, prelude::*};
use std::ptr;

/// Types are cut short past this many parts, since named structs can nest to exponential size.
const MAX_PARTS: u32 = 1 << 14;

/// A function's parameters and result. Structs are spelled by their members, never by name.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The parameters.
    pub params: Vec<Slot>,
    /// Whether more may follow.
    pub is_variadic: bool,
    /// The result, unless it is void.
    pub result: Option<Slot>,
}

/// A parameter or a result.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Such as `i32` or `!llvm.ptr<1>`.
    pub ty: String,
    /// For a pointer that stands for a value.
    pub indirect: Option<Indirect>,
    /// `zeroext` or `signext`.
    pub extension: Option<&'static str>,
}

/// The value behind a pointer.
#[derive(Clone, Debug)]
pub struct Indirect {
    /// `byval`, `byref` or `sret`.
    pub kind: &'static str,
    /// Its type.
    pub ty: String,
    /// Its size in bytes.
    pub size: u64,
    /// Its alignment, where one is stated.
    pub align: Option<u64>,
}

/// The members of a struct, or the parameters of a function type.
pub(super) fn parts(ty: LLVMTypeRef) -> Vec<LLVMTypeRef> {
    // SAFETY: each getter follows its check, and fills a list of the length that it stated.
    unsafe {
        if LLVMGetTypeKind(ty) == LLVMFunctionTypeKind {
            let mut params = vec![ptr::null_mut(); LLVMCountParamTypes(ty) as usize];
            LLVMGetParamTypes(ty, params.as_mut_ptr());
            return params;
        }
        (0..LLVMCountStructElementTypes(ty))
            .map(|at| LLVMStructGetTypeAtIndex(ty, at))
            .collect()
    }
}

fn spell(ty: LLVMTypeRef) -> String {
    spell_within(ty, &mut { MAX_PARTS })
}

fn spell_within(ty: LLVMTypeRef, budget: &mut u32) -> String {
    let Some(left) = budget.checked_sub(1) else {
        return "...".to_owned();
    };
    *budget = left;
    let mut inner = |ty| spell_within(ty, budget);
    // SAFETY: each getter follows the check of the type's kind.
    unsafe {
        match LLVMGetTypeKind(ty) {
            LLVMIntegerTypeKind => format!("i{}", LLVMGetIntTypeWidth(ty)),
            LLVMHalfTypeKind => "f16".to_owned(),
            LLVMBFloatTypeKind => "bf16".to_owned(),
            LLVMFloatTypeKind => "f32".to_owned(),
            LLVMDoubleTypeKind => "f64".to_owned(),
            LLVMFP128TypeKind => "f128".to_owned(),
            LLVMPointerTypeKind => match LLVMGetPointerAddressSpace(ty) {
                0 => "!llvm.ptr".to_owned(),
                space => format!("!llvm.ptr<{space}>"),
            },
            LLVMVectorTypeKind => format!(
                "vector<{}x{}>",
                LLVMGetVectorSize(ty),
                inner(LLVMGetElementType(ty))
            ),
            LLVMArrayTypeKind => format!(
                "!llvm.array<{} x {}>",
                LLVMGetArrayLength2(ty),
                inner(LLVMGetElementType(ty))
            ),
            LLVMStructTypeKind => {
                let packed = if LLVMIsPackedStruct(ty) != 0 {
                    "packed "
                } else {
                    ""
                };
                let members: Vec<_> = parts(ty).into_iter().map(inner).collect();
                format!("!llvm.struct<{packed}({})>", members.join(", "))
            }
            _ => format!("!llvm.{}", take_message(LLVMPrintTypeToString(ty))),
        }
    }
}

impl Global<'_> {
    /// A variable's type.
    pub fn value_type(self) -> String {
        // SAFETY: the global is alive.
        spell(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    /// A function's signature.
    pub fn signature(self) -> Option<Signature> {
        let function = self.as_function()?;
        // SAFETY: the function is alive, and each attribute is read as what its name says it is.
        unsafe {
            let slot = |ty, index| {
                let find = |name: &str| {
                    Some(LLVMGetEnumAttributeAtIndex(
                        function,
                        index,
                        attribute_kind(name),
                    ))
                    .filter(|it| !it.is_null())
                };
                let indirect = ["byval", "byref", "sret"].into_iter().find_map(|kind| {
                    let ty = LLVMGetTypeAttributeValue(find(kind)?);
                    let align = find("align").map(|it| LLVMGetEnumAttributeValue(it));
                    Some(Indirect {
                        kind,
                        ty: spell(ty),
                        size: self.size_of(ty),
                        align,
                    })
                });
                let extension = ["zeroext", "signext"]
                    .into_iter()
                    .find(|name| find(name).is_some());
                Slot {
                    ty: spell(ty),
                    indirect,
                    extension,
                }
            };
            let ty = LLVMGlobalGetValueType(function);
            let result = LLVMGetReturnType(ty);
            Some(Signature {
                params: parts(ty)
                    .into_iter()
                    .zip(1..)
                    .map(|(ty, index)| slot(ty, index))
                    .collect(),
                is_variadic: LLVMIsFunctionVarArg(ty) != 0,
                result: (LLVMGetTypeKind(result) != LLVMVoidTypeKind)
                    .then(|| slot(result, LLVMAttributeReturnIndex)),
            })
        }
    }
}
