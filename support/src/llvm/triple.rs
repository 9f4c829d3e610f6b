//! Target triples, as LLVM reads them.

use crate::ffi::{self, string_ref};
use mlir_sys::MlirStringRef;

#[repr(C)]
struct RawTriple {
    names: [MlirStringRef; 4],
    pointer_bits: u32,
}

unsafe extern "C" {
    fn rcirParseTriple(text: MlirStringRef) -> RawTriple;
}

/// The parts of a triple by LLVM's canonical names, `unknown` for those it does not know.
#[derive(Clone, Debug)]
pub struct Triple {
    /// The triple with all its parts spelled out.
    pub text: String,
    /// Such as `x86_64`, `aarch64` or `powerpc64le`.
    pub arch: &'static str,
    /// Such as `linux`, `windows` or `macosx`.
    pub os: &'static str,
    /// Such as `gnu` or `msvc`.
    pub environment: &'static str,
    /// Such as `elf`, `coff` or `macho`.
    pub format: &'static str,
    /// The width of the architecture's pointers.
    pub pointer_bits: u32,
}

impl Triple {
    /// Reads `text`.
    pub fn parse(text: &str) -> Self {
        // SAFETY: the text lives for each call, and the names are string literals in LLVM.
        let (names, pointer_bits, text) = unsafe {
            let raw = rcirParseTriple(string_ref(text));
            let normal =
                llvm_sys::target_machine::LLVMNormalizeTargetTriple(super::c_string(text).as_ptr());
            (
                raw.names.map(|name| ffi::bytes(name)),
                raw.pointer_bits,
                super::take_message(normal),
            )
        };
        let [arch, os, environment, format] =
            names.map(|name| str::from_utf8(name).unwrap_or_default());
        Self {
            text,
            arch,
            os,
            environment,
            format,
            pointer_bits,
        }
    }

    /// The triple of this machine.
    pub fn native() -> Self {
        // SAFETY: LLVM gives a new string.
        Self::parse(&unsafe {
            super::take_message(llvm_sys::target_machine::LLVMGetDefaultTargetTriple())
        })
    }
}
