//! LLVM modules and code generation.

mod bytes;
mod module;
mod response_files;
mod target;
mod triple;

pub use bytes::Bytes;
pub use module::{Context, Module};
pub use response_files::expand_response_files;
pub use target::{FileKind, TargetMachine};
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

/// Makes LLVM's fatal errors, which would abort, end the process with a message and status 1.
pub fn exit_on_fatal_error() {
    extern "C" fn report(reason: *const c_char) {
        // SAFETY: LLVM passes a C string. `_exit` skips destructors, which may be unsafe by now.
        unsafe {
            crate::Failed::plain(CStr::from_ptr(reason).to_string_lossy().trim_end());
            libc::_exit(1)
        }
    }
    // SAFETY: the handler never returns.
    unsafe { llvm_sys::error_handling::LLVMInstallFatalErrorHandler(Some(report)) }
}
