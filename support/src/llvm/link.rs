//! Bitcode libraries, and modules that move between threads and back into MLIR.

use super::{Context, Module, take_message};
use crate::{
    Failed,
    ffi::{self, Callback, string_ref},
    ir::{Cx, Detached, Op},
};
use llvm_sys::{analysis::*, bit_reader::*, core::*, prelude::*};
use mlir_sys::{MlirContext, MlirOperation, MlirStringRef};
use std::{
    ffi::{CStr, c_void},
    mem::ManuallyDrop,
    ptr,
};

unsafe extern "C" {
    fn rcirBitcodeProducer(bitcode: MlirStringRef, on_text: Callback, text: *mut c_void);
    fn rcirLinkNeeded(module: LLVMModuleRef, library: LLVMModuleRef);
    fn rcirImportModule(module: LLVMModuleRef, context: MlirContext) -> MlirOperation;
}

/// Whether `bytes` start as bitcode does, bare or in its wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

/// The program that wrote `bitcode`, such as `LLVM22.1.8`, if it says.
pub fn producer(bitcode: &[u8]) -> Option<String> {
    let mut text = None;
    let receive = |name: &[u8]| text = Some(String::from_utf8_lossy(name).into_owned());
    // SAFETY: the bytes live for the call.
    ffi::with_callback(receive, |on_text, text| unsafe {
        rcirBitcodeProducer(string_ref(bitcode), on_text, text);
    });
    text.filter(|it| !it.is_empty())
}

impl<'l> Module<'l> {
    /// Reads the symbols of `bitcode`. A function's body is read only when it is linked.
    pub fn open_lazily(bitcode: &'l [u8], context: &'l Context) -> Result<Self, String> {
        let mut raw = ptr::null_mut();
        // SAFETY: the bytes outlive the module, which owns the buffer if there is a module.
        unsafe {
            let (start, name) = (bitcode.as_ptr().cast(), c"".as_ptr());
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(start, bitcode.len(), name, 0);
            if LLVMGetBitcodeModuleInContext2(context.raw, buffer, &mut raw) != 0 {
                LLVMDisposeMemoryBuffer(buffer);
                return Err(context.take_errors().err().unwrap_or_default());
            }
        }
        Ok(Self { raw, context })
    }

    /// Its context.
    pub fn context(&self) -> &'l Context {
        self.context
    }

    /// Its target triple.
    pub fn triple(&self) -> String {
        // SAFETY: the module owns the string.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.raw)) }
            .to_string_lossy()
            .into_owned()
    }

    /// Gives it the triple and data layout of `other`.
    pub fn take_target_of(&self, other: &Self) {
        // SAFETY: both are alive, and the strings are copied.
        unsafe {
            LLVMSetTarget(self.raw, LLVMGetTarget(other.raw));
            LLVMSetDataLayout(self.raw, LLVMGetDataLayoutStr(other.raw));
        }
    }

    /// Takes from `library` the definitions of what this module declares, and what those need.
    /// The library's target, module flags, debug information and lists of used symbols stay behind.
    /// A [`Global`](super::Global) for a declaration that is replaced must not be used again.
    pub fn link_needed(&self, library: Self) -> Result<(), String> {
        assert!(
            ptr::eq(self.context, library.context),
            "both are in one context"
        );
        library.take_target_of(self);
        let library = ManuallyDrop::new(library).raw;
        // SAFETY: nothing refers to the lists, and the last call consumes the library.
        unsafe {
            for list in [c"llvm.used", c"llvm.compiler.used"] {
                let list = LLVMGetNamedGlobal(library, list.as_ptr());
                if !list.is_null() {
                    LLVMDeleteGlobal(list);
                }
            }
            rcirLinkNeeded(self.raw, library);
        }
        self.context.take_errors()
    }

    /// Runs LLVM's verifier.
    pub fn verify(&self) -> Result<(), String> {
        let mut message = ptr::null_mut();
        // SAFETY: the call always sets the message.
        unsafe {
            let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
            let is_broken = LLVMVerifyModule(self.raw, action, &mut message) != 0;
            let message = take_message(message);
            if is_broken { Err(message) } else { Ok(()) }
        }
    }

    /// Turns it into a `builtin.module` of the `llvm` dialect, without its data layout.
    pub fn import<'c>(self, cx: Cx<'c>) -> Result<Detached<'c>, Failed> {
        let module = ManuallyDrop::new(self).raw;
        // SAFETY: the module is alive. MLIR would warn of the parts of a layout that it lacks.
        unsafe { LLVMSetDataLayout(module, c"".as_ptr()) };
        // SAFETY: the call consumes the module, and gives an operation that is ours, or null.
        unsafe {
            Op::from_nullable(rcirImportModule(module, cx.to_raw())).map(|op| Detached::own(op))
        }
        .ok_or(Failed)
    }
}

/// A module with a context of its own, which another thread can take over.
pub struct Parcel {
    /// Owned by the context.
    module: LLVMModuleRef,
    context: Context,
}

// SAFETY: nothing outside refers to the context or to anything in it.
unsafe impl Send for Parcel {}

impl Parcel {
    /// Like [`Module::translate`].
    pub fn translate(op: Op) -> Result<Self, Failed> {
        let context = Context::default();
        let module = ManuallyDrop::new(Module::translate(op, &context)?).raw;
        Ok(Self { module, context })
    }

    /// Gives the module the triple and data layout of `machine`.
    pub fn adopt(&self, machine: &super::TargetMachine) {
        machine.adopt(&ManuallyDrop::new(Module {
            raw: self.module,
            context: &self.context,
        }));
    }

    /// Hands the module to `work`.
    pub fn open<T>(self, work: impl FnOnce(Module) -> T) -> T {
        work(Module {
            raw: self.module,
            context: &self.context,
        })
    }
}
