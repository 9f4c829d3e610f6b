//! Copying and filling memory. The work is done at once, whatever the stream.

use crate::call::Call;
use crate::status::{Error, Result};
use std::ptr;

/// Rows of memory: where the first begins, and the distance from each to the next.
type Rows = (usize, usize);

/// The bytes in each row, and the number of rows.
type Extent = (usize, usize);

fn name_extent(call: &mut Call, (width, height): Extent) {
    match height {
        1 => say!(call, "size={width}"),
        _ => say!(call, "size={width}x{height}"),
    }
}

/// The start of each row, once all of them are known to be in bounds.
fn rows(
    call: &Call,
    (start, pitch): Rows,
    (width, height): Extent,
    may_be_host: bool,
) -> Result<impl Iterator<Item = *mut u8> + use<>> {
    let height = if width == 0 { 0 } else { height };
    if let Some(last) = height.checked_sub(1) {
        let span = pitch
            .checked_mul(last)
            .and_then(|offset| offset.checked_add(width));
        let span = span
            .filter(|_| width <= pitch)
            .ok_or(Error::INVALID_VALUE)?;
        call.regions.check(start, span, may_be_host)?;
    }
    Ok((0..height).map(move |row| ptr::with_exposed_provenance_mut(start + row * pitch)))
}

/// # Safety
/// A side that is the host's own memory must be valid for the whole extent.
unsafe fn copy_rows(call: &mut Call, to: Rows, from: Rows, extent: Extent, kind: i32) -> Result {
    say!(call, "to={}", call.regions.name_or_host(to.0));
    say!(call, "from={}", call.regions.name_or_host(from.0));
    name_extent(call, extent);
    // cudaMemcpyKind; 4 leaves the direction to the runtime.
    let (from_host, to_host) = match kind {
        0 | 4 => (true, true),
        1 => (true, false),
        2 => (false, true),
        3 => (false, false),
        _ => return Err(Error::INVALID_DIRECTION),
    };
    for (to, from) in rows(call, to, extent, to_host)?.zip(rows(call, from, extent, from_host)?) {
        // SAFETY: our own memory was checked by `rows`, and the host's is the caller's promise.
        unsafe { ptr::copy(from, to, extent.0) };
    }
    Ok(())
}

/// # Safety
/// As for `copy_rows`.
unsafe fn copy(call: &mut Call, to: usize, from: usize, size: usize, kind: i32) -> Result {
    // SAFETY: the caller's promise.
    unsafe { copy_rows(call, (to, size), (from, size), (size, 1), kind) }
}

fn in_symbol(call: &Call, symbol: usize, offset: usize) -> Result<usize> {
    let variable = call.registry.variable(symbol)?;
    Error::INVALID_VALUE.unless(offset <= variable.size)?;
    Ok(variable.storage + offset)
}

fn fill_rows(call: &mut Call, to: Rows, pattern: &[u8], extent: Extent) -> Result {
    say!(call, "to={}", call.regions.name_or_host(to.0));
    say!(
        call,
        "value={}",
        crate::arguments::format(pattern, &call.regions)
    );
    name_extent(call, extent);
    for row in rows(call, to, extent, false)? {
        for (offset, &byte) in (0..extent.0).zip(pattern.iter().cycle()) {
            // SAFETY: `rows` checked that the row lies in a live region.
            unsafe { row.add(offset).write(byte) };
        }
    }
    Ok(())
}

fn fill(call: &mut Call, to: usize, pattern: &[u8], count: usize) -> Result {
    let size = count
        .checked_mul(pattern.len())
        .ok_or(Error::INVALID_VALUE)?;
    fill_rows(call, (to, size), pattern, (size, 1))
}

/// Exports each transfer twice: as it is, and with a stream as a last argument.
macro_rules! transfers {
    ($($blocking:tt $streamed:tt ($($parameters:tt)*) |$call:ident| $body:block)*) => {
        entry_points! {$(
            $blocking ($($parameters)*) |$call| $body
            $streamed ($($parameters)*, stream: usize) |$call| {
                $body?;
                $call.on_stream(stream)
            }
        )*}
    };
}

transfers! {
    [cudaMemcpy, cudaMemcpy_ptds, hipMemcpy, hipMemcpy_spt]
    [cudaMemcpyAsync, cudaMemcpyAsync_ptsz, hipMemcpyAsync, hipMemcpyAsync_spt]
    (to: usize, from: usize, size: usize, kind: i32) |call| {
        // SAFETY: the caller's promise.
        unsafe { copy(call, to, from, size, kind) }
    }

    [cudaMemcpy2D, cudaMemcpy2D_ptds, hipMemcpy2D, hipMemcpy2D_spt]
    [cudaMemcpy2DAsync, cudaMemcpy2DAsync_ptsz, hipMemcpy2DAsync, hipMemcpy2DAsync_spt]
    (to: usize, to_pitch: usize, from: usize, from_pitch: usize, width: usize, height: usize,
     kind: i32) |call| {
        // SAFETY: the caller's promise.
        unsafe { copy_rows(call, (to, to_pitch), (from, from_pitch), (width, height), kind) }
    }

    [cudaMemcpyToSymbol, cudaMemcpyToSymbol_ptds, hipMemcpyToSymbol, hipMemcpyToSymbol_spt]
    [cudaMemcpyToSymbolAsync, cudaMemcpyToSymbolAsync_ptsz, hipMemcpyToSymbolAsync,
     hipMemcpyToSymbolAsync_spt]
    (symbol: usize, from: usize, size: usize, offset: usize, kind: i32) |call| {
        let to = in_symbol(call, symbol, offset)?;
        // SAFETY: the caller's promise.
        unsafe { copy(call, to, from, size, kind) }
    }

    [cudaMemcpyFromSymbol, cudaMemcpyFromSymbol_ptds, hipMemcpyFromSymbol, hipMemcpyFromSymbol_spt]
    [cudaMemcpyFromSymbolAsync, cudaMemcpyFromSymbolAsync_ptsz, hipMemcpyFromSymbolAsync,
     hipMemcpyFromSymbolAsync_spt]
    (to: usize, symbol: usize, size: usize, offset: usize, kind: i32) |call| {
        let from = in_symbol(call, symbol, offset)?;
        // SAFETY: the caller's promise.
        unsafe { copy(call, to, from, size, kind) }
    }

    [cudaMemset, cudaMemset_ptds, hipMemset, hipMemset_spt, hipMemsetD8]
    [cudaMemsetAsync, cudaMemsetAsync_ptsz, hipMemsetAsync, hipMemsetAsync_spt, hipMemsetD8Async]
    (to: usize, value: i32, size: usize) |call| { fill(call, to, &[value as u8], size) }

    [hipMemsetD16] [hipMemsetD16Async]
    (to: usize, value: u16, count: usize) |call| { fill(call, to, &value.to_ne_bytes(), count) }

    [hipMemsetD32] [hipMemsetD32Async]
    (to: usize, value: i32, count: usize) |call| { fill(call, to, &value.to_ne_bytes(), count) }

    [cudaMemset2D, cudaMemset2D_ptds, hipMemset2D, hipMemset2D_spt]
    [cudaMemset2DAsync, cudaMemset2DAsync_ptsz, hipMemset2DAsync, hipMemset2DAsync_spt]
    (to: usize, pitch: usize, value: i32, width: usize, height: usize) |call| {
        fill_rows(call, (to, pitch), &[value as u8], (width, height))
    }
}
