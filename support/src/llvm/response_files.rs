//! `@file` on a command line, with the quoting of LLVM's tools.

use crate::ffi::{self, Callback};
use std::{
    ffi::{CString, OsStr, OsString, c_char, c_void},
    os::unix::ffi::OsStrExt,
};

unsafe extern "C" {
    fn rcirExpandResponseFiles(
        args: *const *const c_char,
        count: usize,
        on_text: Callback,
        texts: *mut c_void,
    ) -> bool;
}

/// Replaces each `@file` by the arguments in it. One that names no file stays.
pub fn expand_response_files(args: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let owned: Vec<_> = args
        .iter()
        .map(|arg| CString::new(arg.as_bytes()).expect("an argument has no NUL"))
        .collect();
    let pointers: Vec<_> = owned.iter().map(|arg| arg.as_ptr()).collect();
    let mut texts = Vec::new();
    let receive = |text: &[u8]| texts.push(OsStr::from_bytes(text).to_owned());
    // SAFETY: the arguments live for the call.
    let succeeded = ffi::with_callback(receive, |on_text, texts| unsafe {
        rcirExpandResponseFiles(pointers.as_ptr(), pointers.len(), on_text, texts)
    });
    if succeeded {
        Ok(texts)
    } else {
        Err(texts[0].to_string_lossy().into_owned())
    }
}
