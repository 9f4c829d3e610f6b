//! LLVM modules and code generation.

mod amd;
mod bytes;
mod global;
mod indirect;
mod link;
mod module;
mod response_files;
mod rewrite;
mod signature;
mod target;
mod triple;

pub use amd::AmdProcessor;
pub use bytes::Bytes;
pub use global::Global;
pub use link::{Parcel, is_bitcode, producer};
pub use module::{Context, Module};
pub use response_files::expand_response_files;
pub use signature::{Indirect, Signature, Slot};
pub use target::{FileKind, TargetMachine, store_stack_arguments};
pub use triple::Triple;

use std::ffi::{CStr, CString, c_char};

/// The version of the LLVM inside this program.
pub const VERSION: &str = env!("RCIR_LLVM_VERSION");

/// `text` up to its first NUL.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).expect("cut at the first NUL")
}

/// # Safety
/// `message` must be a string that LLVM gave for `LLVMDisposeMessage`.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe {
        let text = CStr::from_ptr(message)
            .to_string_lossy()
            .trim_end()
            .to_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}
