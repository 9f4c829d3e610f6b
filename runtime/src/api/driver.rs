//! The one function of CUDA's driver that the runtime hands out here.

use crate::call::{give, run};
use crate::status::Error;
use std::ffi::{CStr, c_char};
use std::slice;

const ENCODE: &str = "cuTensorMapEncodeTiled";

/// # Safety
/// Each list must have an entry for each dimension, and `pitches` one fewer.
unsafe extern "C" fn encode_tiled(
    map: usize,
    element_type: i32,
    rank: u32,
    address: usize,
    sizes: *const u64,
    pitches: *const u64,
    tile: *const u32,
    _steps: *const u32,
    interleave: i32,
    swizzle: i32,
    promotion: i32,
    fill: i32,
) -> i32 {
    run(ENCODE, |call| {
        Error::INVALID_VALUE.unless(map.is_multiple_of(64) && (1..=5).contains(&rank))?;
        let rank = rank as usize;
        // SAFETY: the caller's promise.
        let (sizes, pitches, tile) = unsafe {
            (
                slice::from_raw_parts(sizes, rank),
                slice::from_raw_parts(pitches, rank - 1),
                slice::from_raw_parts(tile, rank),
            )
        };
        say!(
            call,
            "{} type={element_type}",
            call.regions.name_or_host(address)
        );
        say!(call, "sizes={sizes:?} pitches={pitches:?} tile={tile:?}");
        say!(
            call,
            "interleave={interleave} swizzle={swizzle} promotion={promotion} fill={fill}"
        );
        Ok(())
    })
}

entry_points! {
    [cudaGetDriverEntryPointByVersion, cudaGetDriverEntryPointByVersion_ptsz]
    (name: *const c_char, out: Option<&mut usize>) |call| {
        // SAFETY: the caller passes a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        say!(call, "{name}");
        give(out, if name == ENCODE { (encode_tiled as *const ()).expose_provenance() } else { 0 })
    }
}
