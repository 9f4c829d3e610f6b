//! Strings and byte streams across the C boundary.

use mlir_sys::MlirStringRef;
use std::{ffi::c_void, io, slice};

/// Receives a piece of output.
pub(crate) type Callback = unsafe extern "C" fn(MlirStringRef, *mut c_void);

/// A view of `bytes`, valid while they are.
pub(crate) fn string_ref(bytes: &(impl AsRef<[u8]> + ?Sized)) -> MlirStringRef {
    let bytes = bytes.as_ref();
    MlirStringRef {
        data: bytes.as_ptr().cast(),
        length: bytes.len(),
    }
}

/// # Safety
/// What `string` points at must live for `'a`.
pub(crate) unsafe fn bytes<'a>(string: MlirStringRef) -> &'a [u8] {
    if string.length == 0 {
        return &[];
    }
    // SAFETY: a string that is not empty has a valid pointer, and the caller vouches for `'a`.
    unsafe { slice::from_raw_parts(string.data.cast(), string.length) }
}

/// Runs `produce`, which must call the callback only with the pointer given beside it.
pub(crate) fn with_callback<T>(
    mut receive: impl FnMut(&[u8]),
    produce: impl FnOnce(Callback, *mut c_void) -> T,
) -> T {
    unsafe extern "C" fn forward(piece: MlirStringRef, receive: *mut c_void) {
        // SAFETY: the pointer is the one made below, and the piece lives for this call.
        unsafe { (*receive.cast::<&mut dyn FnMut(&[u8])>())(bytes(piece)) }
    }
    let mut receive: &mut dyn FnMut(&[u8]) = &mut receive;
    produce(forward, (&raw mut receive).cast())
}

/// Like [`with_callback`], into a writer. Output after its first error is dropped.
pub(crate) fn write_through<T>(
    out: &mut dyn io::Write,
    produce: impl FnOnce(Callback, *mut c_void) -> T,
) -> io::Result<T> {
    let mut written = Ok(());
    let receive = |piece: &[u8]| {
        if written.is_ok() {
            written = out.write_all(piece);
        }
    };
    let result = with_callback(receive, produce);
    written.map(|()| result)
}
