//! The functions and variables of a module.

use super::{Module, c_string};
use crate::ffi;
use llvm_sys::{
    LLVMAttributeFunctionIndex as FUNCTION, LLVMCallConv, LLVMLinkage::*, LLVMTypeKind,
    LLVMVisibility, comdat::LLVMSetComdat, core::*, prelude::*, target::*,
};
use mlir_sys::MlirStringRef;
use std::{borrow::Cow, ffi::c_char, iter, marker::PhantomData, ptr};

/// A function, a variable or an alias. As in LLVM, it must not be used once it has been erased,
/// which linking and optimising can do.
#[derive(Clone, Copy)]
pub struct Global<'m>(pub(super) LLVMValueRef, PhantomData<&'m ()>);

/// # Safety
/// The bytes must live for `'a`.
unsafe fn text<'a>(data: *const c_char, length: usize) -> Cow<'a, str> {
    // SAFETY: as the caller promises.
    String::from_utf8_lossy(unsafe { ffi::bytes(MlirStringRef { data, length }) })
}

/// Follows one of LLVM's lists, which end with null. The item just given may be erased.
pub(super) fn list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let mut ahead = first;
    iter::from_fn(move || {
        let item = Some(ahead).filter(|it| !it.is_null())?;
        // SAFETY: the item is in the list.
        ahead = unsafe { next(item) };
        Some(item)
    })
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the name lives for the call.
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Module<'_> {
    /// Its functions.
    pub fn functions(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: the module is alive.
        list(
            unsafe { LLVMGetFirstFunction(self.raw) },
            LLVMGetNextFunction,
        )
        .map(|raw| Global(raw, PhantomData))
    }

    /// Its variables.
    pub fn variables(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: the module is alive.
        list(unsafe { LLVMGetFirstGlobal(self.raw) }, LLVMGetNextGlobal)
            .map(|raw| Global(raw, PhantomData))
    }

    /// Its functions, variables and aliases.
    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: the module is alive.
        let aliases = list(
            unsafe { LLVMGetFirstGlobalAlias(self.raw) },
            LLVMGetNextGlobalAlias,
        );
        self.functions()
            .chain(self.variables())
            .chain(aliases.map(|raw| Global(raw, PhantomData)))
    }

    /// The one called `name`.
    pub fn global(&self, name: &str) -> Option<Global<'_>> {
        let (start, length) = (name.as_ptr().cast(), name.len());
        [
            LLVMGetNamedFunctionWithLength,
            LLVMGetNamedGlobalWithLength,
            LLVMGetNamedGlobalAlias,
        ]
        .into_iter()
        // SAFETY: the name lives for the call.
        .map(|find| unsafe { find(self.raw, start, length) })
        .find(|raw| !raw.is_null())
        .map(|raw| Global(raw, PhantomData))
    }

    /// Declares the symbol that `model` is in another module of this context.
    pub fn declare_like(&self, model: Global) {
        let name = c_string(&model.name());
        // SAFETY: the type belongs to the shared context, and the name is copied.
        unsafe {
            let ty = LLVMGlobalGetValueType(model.0);
            if model.is_function() {
                LLVMAddFunction(self.raw, name.as_ptr(), ty);
            } else {
                LLVMAddGlobalInAddressSpace(self.raw, ty, name.as_ptr(), model.address_space());
            }
        }
    }
}

/// Wraps a call that needs only a live global.
macro_rules! call {
    ($call:expr) => {
        // SAFETY: the global is alive, is of the kind that the call needs, and copies what it is given.
        unsafe { $call }
    };
}

impl<'m> Global<'m> {
    /// Its name.
    pub fn name(self) -> String {
        let mut length = 0;
        call!(text(LLVMGetValueName2(self.0, &mut length), length)).into_owned()
    }

    /// Renames it.
    pub fn set_name(self, name: &str) {
        call!(LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()));
    }

    /// Whether it is a function, or an alias of one.
    pub fn is_function(self) -> bool {
        call!(LLVMGetTypeKind(LLVMGlobalGetValueType(self.0))) == LLVMTypeKind::LLVMFunctionTypeKind
    }

    /// The function itself, through aliases.
    pub(super) fn as_function(self) -> Option<LLVMValueRef> {
        let mut raw = self.0;
        // Unverified bitcode can hold a cycle of aliases.
        for _ in 0..8 {
            if !call!(LLVMIsAGlobalAlias(raw)).is_null() {
                raw = call!(LLVMAliasGetAliasee(raw));
            }
        }
        Some(call!(LLVMIsAFunction(raw))).filter(|it| !it.is_null())
    }

    fn as_variable(self) -> Option<LLVMValueRef> {
        Some(call!(LLVMIsAGlobalVariable(self.0))).filter(|it| !it.is_null())
    }

    /// Whether it is a kernel of either vendor.
    pub fn is_kernel(self) -> bool {
        let kernels = [
            LLVMCallConv::LLVMPTXKernelCallConv,
            LLVMCallConv::LLVMAMDGPUKERNELCallConv,
        ]
        .map(|it| it as u32);
        self.as_function()
            .is_some_and(|raw| kernels.contains(&call!(LLVMGetFunctionCallConv(raw))))
    }

    /// Whether it is an intrinsic that this LLVM knows.
    pub fn is_intrinsic(self) -> bool {
        call!(LLVMGetIntrinsicID(self.0)) != 0
    }

    /// Whether the module only declares it.
    pub fn is_declaration(self) -> bool {
        call!(LLVMIsDeclaration(self.0)) != 0
    }

    /// Whether it is a definition that other modules can link to.
    pub fn is_exported(self) -> bool {
        let hidden = [
            LLVMInternalLinkage,
            LLVMPrivateLinkage,
            LLVMAppendingLinkage,
        ];
        !self.is_declaration() && !hidden.contains(&call!(LLVMGetLinkage(self.0)))
    }

    /// Whether its linkage is the ordinary one: neither local nor weak.
    pub fn is_strong(self) -> bool {
        call!(LLVMGetLinkage(self.0)) == LLVMExternalLinkage
    }

    /// Whether anything refers to it.
    pub fn is_used(self) -> bool {
        !call!(LLVMGetFirstUse(self.0)).is_null()
    }

    /// A function with an instruction that refers to it.
    pub fn user(self) -> Option<Self> {
        list(call!(LLVMGetFirstUse(self.0)), LLVMGetNextUse)
            .map(|it| call!(LLVMIsAInstruction(LLVMGetUser(it))))
            .filter(|it| !it.is_null())
            .last()
            .map(|it| {
                Self(
                    call!(LLVMGetBasicBlockParent(LLVMGetInstructionParent(it))),
                    PhantomData,
                )
            })
    }

    /// Its address space.
    pub fn address_space(self) -> u32 {
        call!(LLVMGetPointerAddressSpace(LLVMTypeOf(self.0)))
    }

    pub(super) fn size_of(self, ty: LLVMTypeRef) -> u64 {
        if call!(LLVMTypeIsSized(ty)) == 0 {
            return 0;
        }
        call!(LLVMABISizeOfType(
            LLVMGetModuleDataLayout(LLVMGetGlobalParent(self.0)),
            ty
        ))
    }

    /// A variable's size in bytes.
    pub fn size(self) -> u64 {
        self.size_of(call!(LLVMGlobalGetValueType(self.0)))
    }

    /// Whether it is a variable that something outside the program may set before it starts.
    pub fn is_externally_initialized(self) -> bool {
        self.as_variable()
            .is_some_and(|raw| call!(LLVMIsExternallyInitialized(raw)) != 0)
    }

    /// Makes a definition local to its module.
    pub fn internalize(self) {
        call!(LLVMSetLinkage(self.0, LLVMInternalLinkage));
        if call!(LLVMIsAGlobalAlias(self.0)).is_null() {
            call!(LLVMSetComdat(self.0, ptr::null_mut()));
        }
    }

    /// Makes a definition one that the optimiser keeps and a loader can find.
    pub fn export(self) {
        self.internalize();
        call!(LLVMSetLinkage(self.0, LLVMExternalLinkage));
        call!(LLVMSetVisibility(
            self.0,
            LLVMVisibility::LLVMProtectedVisibility
        ));
    }

    /// Makes a variable a mere declaration.
    pub fn undefine(self) {
        if let Some(raw) = self.as_variable() {
            call!(LLVMSetInitializer(raw, ptr::null_mut()));
            call!(LLVMSetLinkage(raw, LLVMExternalLinkage));
        }
    }

    /// Defines a declared integer variable as a local constant. Anything else stays as it is.
    pub fn define_constant(self, value: u64) {
        let ty = call!(LLVMGlobalGetValueType(self.0));
        if let Some(raw) = self.as_variable()
            && call!(LLVMGetTypeKind(ty)) == LLVMTypeKind::LLVMIntegerTypeKind
        {
            call!(LLVMSetInitializer(raw, LLVMConstInt(ty, value, 0)));
            call!(LLVMSetGlobalConstant(raw, 1));
            self.internalize();
        }
    }

    /// Whether it is a function with an attribute such as `convergent`.
    pub fn has_flag(self, name: &str) -> bool {
        self.as_function().is_some_and(|raw| {
            !call!(LLVMGetEnumAttributeAtIndex(
                raw,
                FUNCTION,
                attribute_kind(name)
            ))
            .is_null()
        })
    }

    /// Gives a function such an attribute.
    pub fn add_flag(self, name: &str) {
        if let Some(raw) = self.as_function() {
            let flag = call!(LLVMCreateEnumAttribute(
                LLVMGetValueContext(raw),
                attribute_kind(name),
                0
            ));
            call!(LLVMAddAttributeAtIndex(raw, FUNCTION, flag));
        }
    }

    /// The value of a function's attribute such as `"target-cpu"`.
    pub fn setting(self, key: &str) -> Option<Cow<'m, str>> {
        let raw = self.as_function()?;
        let found = call!(LLVMGetStringAttributeAtIndex(
            raw,
            FUNCTION,
            key.as_ptr().cast(),
            key.len() as u32
        ));
        let mut length = 0;
        (!found.is_null()).then(|| {
            call!(text(
                LLVMGetStringAttributeValue(found, &mut length),
                length as usize
            ))
        })
    }

    /// Removes such an attribute.
    pub fn remove_setting(self, key: &str) {
        if let Some(raw) = self.as_function() {
            call!(LLVMRemoveStringAttributeAtIndex(
                raw,
                FUNCTION,
                key.as_ptr().cast(),
                key.len() as u32
            ));
        }
    }
}
