//! Optimisation and code generation.

use super::{Module, Triple, c_string, take_message};
use llvm_sys::{core::*, error::*, target::*, target_machine::*, transforms::pass_builder::*};
use std::{ffi::CStr, ptr, slice, sync::Once};

unsafe extern "C" {
    fn rcirUseInitArray(machine: LLVMTargetMachineRef);
}

/// What code generation writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// An object file.
    Object,
    /// Assembly, which for NVIDIA is PTX.
    Assembly,
}

/// One of the code generators that are linked in, set up only when a triple asks for it.
struct Backend {
    archs: &'static [&'static str],
    core: (Once, &'static [unsafe extern "C" fn()]),
    /// Kept apart because, once it is there, writing bitcode parses the module's assembly.
    assembler: (Once, &'static [unsafe extern "C" fn()]),
}

macro_rules! backend {
    ($archs:expr; $($core:ident),*; $($assembler:ident),*) => {
        Backend { archs: &$archs, core: (Once::new(), &[$($core),*]), assembler: (Once::new(), &[$($assembler),*]) }
    };
}

static BACKENDS: [Backend; 5] = [
    backend!(["x86_64", "i386"];
        LLVMInitializeX86TargetInfo, LLVMInitializeX86Target, LLVMInitializeX86TargetMC;
        LLVMInitializeX86AsmPrinter, LLVMInitializeX86AsmParser),
    backend!(["aarch64"];
        LLVMInitializeAArch64TargetInfo, LLVMInitializeAArch64Target, LLVMInitializeAArch64TargetMC;
        LLVMInitializeAArch64AsmPrinter, LLVMInitializeAArch64AsmParser),
    backend!(["powerpc64le"];
        LLVMInitializePowerPCTargetInfo, LLVMInitializePowerPCTarget, LLVMInitializePowerPCTargetMC;
        LLVMInitializePowerPCAsmPrinter, LLVMInitializePowerPCAsmParser),
    backend!(["nvptx64"];
        LLVMInitializeNVPTXTargetInfo, LLVMInitializeNVPTXTarget, LLVMInitializeNVPTXTargetMC;
        LLVMInitializeNVPTXAsmPrinter),
    backend!(["amdgcn"];
        LLVMInitializeAMDGPUTargetInfo, LLVMInitializeAMDGPUTarget, LLVMInitializeAMDGPUTargetMC;
        LLVMInitializeAMDGPUAsmPrinter, LLVMInitializeAMDGPUAsmParser),
];

fn set_up((once, steps): &(Once, &[unsafe extern "C" fn()])) {
    // SAFETY: the steps take no arguments, and run once.
    once.call_once(|| steps.iter().for_each(|step| unsafe { step() }));
}

/// From now on x86 code stores a call's stack arguments in its frame. Pushing them is shorter, but
/// takes one more instruction for each call.
pub fn store_stack_arguments() {
    static ONCE: Once = Once::new();
    let args = [c"rcir", c"-no-x86-call-frame-opt"].map(CStr::as_ptr);
    // SAFETY: the strings are static.
    ONCE.call_once(|| unsafe {
        llvm_sys::support::LLVMParseCommandLineOptions(2, args.as_ptr(), c"".as_ptr())
    });
}

/// A code generator for position-independent code.
pub struct TargetMachine {
    raw: LLVMTargetMachineRef,
    backend: &'static Backend,
}

impl TargetMachine {
    /// Makes one for a `level` from 0 to 3. An empty `cpu` is the architecture's baseline.
    pub fn new(triple: &Triple, cpu: &str, features: &str, level: u8) -> Result<Self, String> {
        let missing = || format!("there is no code generator for '{}'", triple.text);
        let backend = BACKENDS
            .iter()
            .find(|it| it.archs.contains(&triple.arch))
            .ok_or_else(missing)?;
        set_up(&backend.core);
        let [text, cpu, features] = [&triple.text, cpu, features].map(c_string);
        let level = match level {
            0 => LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
            1 => LLVMCodeGenOptLevel::LLVMCodeGenLevelLess,
            2 => LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault,
            _ => LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
        };
        let (mut target, mut error) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the strings live for the calls, and the error is set when the lookup fails.
        let raw = unsafe {
            if LLVMGetTargetFromTriple(text.as_ptr(), &mut target, &mut error) != 0 {
                return Err(take_message(error));
            }
            let (pic, model) = (
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelDefault,
            );
            LLVMCreateTargetMachine(
                target,
                text.as_ptr(),
                cpu.as_ptr(),
                features.as_ptr(),
                level,
                pic,
                model,
            )
        };
        if raw.is_null() {
            return Err(missing());
        }
        // SAFETY: the machine is alive.
        unsafe { rcirUseInitArray(raw) };
        Ok(Self { raw, backend })
    }

    /// Gives `module` this machine's triple and data layout.
    pub fn adopt(&self, module: &Module) {
        // SAFETY: the module copies both, and they are then freed.
        unsafe {
            let (triple, layout) = (
                LLVMGetTargetMachineTriple(self.raw),
                LLVMCreateTargetDataLayout(self.raw),
            );
            LLVMSetTarget(module.raw, triple);
            LLVMSetModuleDataLayout(module.raw, layout);
            LLVMDisposeMessage(triple);
            LLVMDisposeTargetData(layout);
        }
    }

    /// Its data layout, as text.
    pub fn data_layout(&self) -> String {
        // SAFETY: the layout is copied and then freed.
        unsafe {
            let layout = LLVMCreateTargetDataLayout(self.raw);
            let text = take_message(LLVMCopyStringRepOfTargetData(layout));
            LLVMDisposeTargetData(layout);
            text
        }
    }

    /// Runs a pipeline in `opt`'s syntax, such as `default<O2>`.
    pub fn optimize(&self, module: &Module, pipeline: &str) -> Result<(), String> {
        // SAFETY: the options live only in this block, and the error is consumed once.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            let error = LLVMRunPasses(module.raw, c_string(pipeline).as_ptr(), self.raw, options);
            LLVMDisposePassBuilderOptions(options);
            if !error.is_null() {
                let message = LLVMGetErrorMessage(error);
                let text = CStr::from_ptr(message).to_string_lossy().into_owned();
                LLVMDisposeErrorMessage(message);
                return Err(text);
            }
        }
        module.context.take_errors()
    }

    /// Generates code for `module`.
    pub fn compile(&self, module: &Module, kind: FileKind) -> Result<Vec<u8>, String> {
        set_up(&self.backend.assembler);
        let kind = match kind {
            FileKind::Object => LLVMCodeGenFileType::LLVMObjectFile,
            FileKind::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
        };
        let (mut error, mut buffer) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the call sets either the error or the buffer, which is copied and then freed.
        let code = unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(
                self.raw,
                module.raw,
                kind,
                &mut error,
                &mut buffer,
            ) != 0
            {
                return Err(take_message(error));
            }
            let code = slice::from_raw_parts(
                LLVMGetBufferStart(buffer).cast::<u8>(),
                LLVMGetBufferSize(buffer),
            )
            .to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            code
        };
        module.context.take_errors().map(|()| code)
    }
}

impl Drop for TargetMachine {
    fn drop(&mut self) {
        // SAFETY: the machine is ours.
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}
