//! MLIR input, as text or bytecode.

use crate::{Failed, Input, ffi::string_ref, last_resort, nesting};
use mlir_sys::MlirStringRef;

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";
/// Bytecode gets this long to be read, and a second more for each `BYTECODE_RATE` bytes.
const BYTECODE_SECONDS: u32 = 3;
const BYTECODE_RATE: usize = 256 << 10;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

unsafe extern "C" {
    safe fn rcirReportedBytes() -> u64;
}

/// A named buffer that is fit for MLIR's parser.
pub struct Source {
    name: String,
    /// Ends with a NUL, which the lexer relies on.
    buffer: Vec<u8>,
}

impl Source {
    /// Copies what `input` holds.
    pub fn of(input: Input) -> Result<Self, Failed> {
        // With room for the NUL.
        let mut contents = Vec::with_capacity(input.bytes.len() + 1);
        contents.extend_from_slice(&input.bytes);
        Self::new(input.name, contents)
    }

    /// Takes `contents` that are already in memory.
    pub fn new(name: String, mut contents: Vec<u8>) -> Result<Self, Failed> {
        if contents.starts_with(BYTE_ORDER_MARK) {
            contents.drain(..BYTE_ORDER_MARK.len());
        }
        if !contents.starts_with(BYTECODE_MAGIC)
            && let Err((offset, excess)) = nesting::check(&contents)
        {
            let before = &contents[..offset];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            let column = offset - memchr::memrchr(b'\n', before).map_or(0, |end| end + 1) + 1;
            return Err(Failed::in_file(
                format_args!("{name}:{line}:{column}"),
                excess,
            ));
        }
        contents.reserve_exact(1);
        contents.push(0);
        Ok(Self {
            name,
            buffer: contents,
        })
    }

    /// The name in diagnostics.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Runs `read`, and makes up for MLIR's bytecode reader: that takes quadratic time over deep
    /// attributes, believes damaged counts, and sometimes fails in silence.
    pub(crate) fn guarded<T>(&self, read: impl FnOnce() -> Option<T>) -> Result<T, Failed> {
        if !self.buffer.starts_with(BYTECODE_MAGIC) {
            return read().ok_or(Failed);
        }
        let before = rcirReportedBytes();
        last_resort::limit_reading(BYTECODE_SECONDS + (self.buffer.len() / BYTECODE_RATE) as u32);
        let result = read();
        last_resort::limit_reading(0);
        result.ok_or_else(|| match rcirReportedBytes() == before {
            true => Failed::in_file(&self.name, "the bytecode is damaged"),
            false => Failed,
        })
    }

    pub(crate) fn text(&self) -> MlirStringRef {
        string_ref(&self.buffer[..self.buffer.len() - 1])
    }
}
