//! The one device, and the thread's last error.

use crate::call::{LAST_ERROR, give};
use crate::status::Error;
use std::ffi::c_char;

entry_points! {
    [cudaGetDeviceCount, hipGetDeviceCount] (count: Option<&mut i32>) |_call| { give(count, 1) }

    [cudaGetDevice, hipGetDevice] (device: Option<&mut i32>) |_call| { give(device, 0) }

    [cudaSetDevice, hipSetDevice] (device: i32) |call| {
        say!(call, "{device}");
        Error::INVALID_DEVICE.unless(device == 0)
    }

    [cudaDeviceSynchronize, hipDeviceSynchronize] () |_call| { Ok(()) }
}

/// Exports functions that print nothing and cannot fail.
macro_rules! queries {
    ($([$($name:ident),+] $parameters:tt -> $result:ty $body:block)*) => {$($(
        #[unsafe(no_mangle)]
        extern "C" fn $name $parameters -> $result $body
    )+)*};
}

queries! {
    [cudaGetLastError, hipGetLastError] () -> i32 { LAST_ERROR.take() }

    [cudaPeekAtLastError, hipPeekAtLastError] () -> i32 { LAST_ERROR.get() }

    [cudaGetErrorString, hipGetErrorString]
    (status: i32) -> *const c_char { Error(status).message().as_ptr() }
}
