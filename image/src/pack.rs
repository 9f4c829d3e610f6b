//! Puts a bare image in the container that its runtime expects, without copying it.

use crate::{Format, Result, bundle, fatbin, identify};

/// A container of one image: `header`, then `payload`, then `padding` zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed<'a> {
    /// What goes before the image.
    pub header: Vec<u8>,
    /// The image as it was given, less any byte order mark.
    pub payload: &'a [u8],
    /// The number of zeros after it.
    pub padding: usize,
}

impl Packed<'_> {
    /// The size of the whole container.
    pub fn size(&self) -> usize {
        self.header.len() + self.payload.len() + self.padding
    }

    /// Adds the whole container to `out`.
    pub fn append_to(&self, out: &mut Vec<u8>) {
        out.reserve(self.size());
        out.extend_from_slice(&self.header);
        out.extend_from_slice(self.payload);
        out.resize(out.len() + self.padding, 0);
    }
}

/// A fatbin for a cubin or PTX, a bundle for a code object, and `None` for anything else.
pub fn pack(image: &[u8]) -> Result<Option<Packed<'_>>> {
    match identify(image) {
        Some(Format::Cubin | Format::Ptx) => fatbin::pack(image).map(Some),
        Some(Format::CodeObject) => bundle::pack(image).map(Some),
        _ => Ok(None),
    }
}
