//! The AMD processors that LLVM knows.

use crate::ffi::{self, Callback, string_ref};
use mlir_sys::MlirStringRef;
use std::ffi::c_void;

unsafe extern "C" {
    fn rcirAmdProcessors(on_name: Callback, names: *mut c_void);
    fn rcirAmdProcessor(name: MlirStringRef) -> AmdProcessor;
}

/// What LLVM knows about one.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AmdProcessor {
    /// Its instruction set: major, minor and stepping.
    pub version: [u32; 3],
    /// Whether code can be built with `xnack` on or off.
    pub has_xnack: bool,
    /// The same for `sramecc`.
    pub has_sramecc: bool,
}

impl AmdProcessor {
    /// The names of all, such as `gfx90a`.
    pub fn names() -> Vec<String> {
        let mut names = Vec::new();
        let receive = |name: &[u8]| names.push(String::from_utf8_lossy(name).into_owned());
        // SAFETY: the callback is used only during the call.
        ffi::with_callback(receive, |on_name, names| unsafe {
            rcirAmdProcessors(on_name, names)
        });
        names.retain(|name| name.starts_with("gfx"));
        names
    }

    /// Looks one up.
    pub fn named(name: &str) -> Option<Self> {
        // SAFETY: the name lives for the call.
        let found = unsafe { rcirAmdProcessor(string_ref(name)) };
        (name.starts_with("gfx") && found.version[0] != 0).then_some(found)
    }
}
