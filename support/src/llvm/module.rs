//! LLVM contexts and modules.

use super::take_message;
use crate::{
    Failed,
    ffi::{self, Callback},
    ir::Op,
};
use llvm_sys::{LLVMDiagnosticSeverity, core::*, prelude::*};
use std::{cell::RefCell, ffi::c_void, io};

unsafe extern "C" {
    fn rcirWriteModule(
        module: LLVMModuleRef,
        as_bitcode: bool,
        on_output: Callback,
        output: *mut c_void,
    );
}

/// An LLVM context that keeps its errors for the call that caused them.
pub struct Context {
    pub(super) raw: LLVMContextRef,
    errors: Box<RefCell<Vec<String>>>,
}

impl Default for Context {
    fn default() -> Self {
        extern "C" fn keep(info: LLVMDiagnosticInfoRef, errors: *mut c_void) {
            // SAFETY: the pointer is the boxed list below, which lives as long as the context.
            unsafe {
                if LLVMGetDiagInfoSeverity(info) == LLVMDiagnosticSeverity::LLVMDSError {
                    let message = take_message(LLVMGetDiagInfoDescription(info));
                    (*errors.cast::<RefCell<Vec<String>>>())
                        .borrow_mut()
                        .push(message);
                }
            }
        }
        let errors = Box::<RefCell<Vec<String>>>::default();
        // SAFETY: see `keep`.
        let raw = unsafe {
            let raw = LLVMContextCreate();
            LLVMContextSetDiagnosticHandler(
                raw,
                Some(keep),
                (&raw const *errors).cast_mut().cast(),
            );
            raw
        };
        Self { raw, errors }
    }
}

impl Context {
    /// The errors since the last call.
    pub(super) fn take_errors(&self) -> Result<(), String> {
        let errors = self.errors.take();
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors.join("\n"))
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: its modules borrow it, so they are gone.
        unsafe { LLVMContextDispose(self.raw) }
    }
}

/// An LLVM module.
pub struct Module<'l> {
    pub(super) raw: LLVMModuleRef,
    pub(super) context: &'l Context,
}

impl<'l> Module<'l> {
    /// Translates a module of the `llvm` dialect. The translations must have been registered.
    pub fn translate(op: Op, context: &'l Context) -> Result<Self, Failed> {
        // SAFETY: both are alive, and the result is ours or null.
        let raw: LLVMModuleRef =
            unsafe { mlir_sys::mlirTranslateModuleToLLVMIR(op.to_raw(), context.raw.cast()) }
                .cast();
        if raw.is_null() {
            Err(Failed)
        } else {
            Ok(Self { raw, context })
        }
    }

    /// Sets the name by which objects know their source.
    pub fn set_source_name(&self, name: &str) {
        // SAFETY: the name is copied.
        unsafe {
            LLVMSetSourceFileName(self.raw, name.as_ptr().cast(), name.len());
            LLVMSetModuleIdentifier(self.raw, name.as_ptr().cast(), name.len());
        }
    }

    /// Adds a module flag that linking merges to the largest value, such as `PIC Level`.
    pub fn add_max_flag(&self, name: &str, value: u32) {
        // The C API's list of behaviours ends before `Max`.
        const MAX: u32 = 7;
        // SAFETY: all is made in this module's context, and the name is copied.
        unsafe {
            if !LLVMGetModuleFlag(self.raw, name.as_ptr().cast(), name.len()).is_null() {
                return;
            }
            let context = self.context.raw;
            let number = |n: u32| {
                LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), n.into(), 0))
            };
            let mut flag = [
                number(MAX),
                LLVMMDStringInContext2(context, name.as_ptr().cast(), name.len()),
                number(value),
            ];
            let flag = LLVMMDNodeInContext2(context, flag.as_mut_ptr(), flag.len());
            LLVMAddNamedMetadataOperand(
                self.raw,
                c"llvm.module.flags".as_ptr(),
                LLVMMetadataAsValue(context, flag),
            );
        }
    }

    /// Has calls to other libraries go through their address, as with `-fno-plt`.
    pub fn call_without_plt(&self) {
        const NAME: &str = "nonlazybind";
        // SAFETY: the list of functions ends with null, and the attribute is this context's.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(NAME.as_ptr().cast(), NAME.len());
            let attribute = LLVMCreateEnumAttribute(self.context.raw, kind, 0);
            let mut function = LLVMGetFirstFunction(self.raw);
            while !function.is_null() {
                if LLVMIsDeclaration(function) != 0 && LLVMGetIntrinsicID(function) == 0 {
                    LLVMAddAttributeAtIndex(
                        function,
                        llvm_sys::LLVMAttributeFunctionIndex,
                        attribute,
                    );
                }
                function = LLVMGetNextFunction(function);
            }
        }
    }

    /// Adds to the module-level assembly.
    pub fn append_assembly(&self, text: &str) {
        // SAFETY: the text is copied.
        unsafe { LLVMAppendModuleInlineAsm(self.raw, text.as_ptr().cast(), text.len()) }
    }

    /// Writes it as text.
    pub fn write_text(&self, out: &mut dyn io::Write) -> io::Result<()> {
        // SAFETY: the module is alive.
        ffi::write_through(out, |callback, data| unsafe {
            rcirWriteModule(self.raw, false, callback, data)
        })
    }

    /// Writes it as bitcode.
    pub fn write_bitcode(&self, out: &mut dyn io::Write) -> io::Result<()> {
        // SAFETY: the module is alive.
        ffi::write_through(out, |callback, data| unsafe {
            rcirWriteModule(self.raw, true, callback, data)
        })
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: the module is ours.
        unsafe { LLVMDisposeModule(self.raw) }
    }
}
