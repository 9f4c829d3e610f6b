//! What went wrong, and where.

/// The result of reading or writing an image.
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the input. It does not name the file: the caller does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message} (at offset {offset:#x})")]
pub struct Error {
    /// The class of fault.
    pub kind: ErrorKind,
    /// Where it is. For a fault in compressed data, where that data starts.
    pub offset: usize,
    /// What was found, in lower case.
    pub message: String,
}

/// A class of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The bytes are in no known format.
    Unrecognised,
    /// The bytes end before the structure does.
    CutOff,
    /// A field holds a value that the format forbids, or that is not supported.
    Malformed,
    /// The input is past one of the [`limits`](crate::limits).
    Limit,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, offset: usize, message: impl Into<String>) -> Self {
        Self {
            kind,
            offset,
            message: message.into(),
        }
    }

    pub(crate) fn malformed(offset: usize, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, offset, message)
    }

    pub(crate) fn unrecognised(bytes: &[u8], expected: &str) -> Self {
        let found = match &bytes[..bytes.len().min(16)] {
            [] => "no bytes".to_owned(),
            start => format!("\"{}\"", start.escape_ascii()),
        };
        let message = format!("unrecognised image: expected {expected}, found {found}");
        Self::new(ErrorKind::Unrecognised, 0, message)
    }

    /// Restates an error about a slice in terms of the bytes that hold the slice at `start`.
    pub(crate) fn shifted(mut self, start: usize) -> Self {
        self.offset = self.offset.saturating_add(start);
        self
    }

    /// Restates an error about decompressed data in terms of the compressed data.
    pub(crate) fn decompressed(self) -> Self {
        let message = format!(
            "{}, {:#x} bytes into the compressed data",
            self.message, self.offset
        );
        Self::new(self.kind, 0, message)
    }
}
