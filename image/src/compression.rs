//! The compression schemes that containers use.

use serde::Serialize;

use crate::{Error, Result};

/// How an image is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Compression {
    /// As it is.
    #[default]
    None,
    /// A raw LZ4 block: CUDA 12's default. Fatbins only.
    Lz4,
    /// A zstd frame: the default of CUDA 13 and of clang's `--offload-compress`.
    Zstd,
    /// A zlib stream. Bundles only.
    Zlib,
}

/// No LZ4 block or zlib stream expands by more, so a larger claim needs no buffer to refute it.
const MAX_LZ4_OR_ZLIB_RATIO: usize = 1032;

impl Compression {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
            Self::Zlib => "zlib",
        }
    }

    pub(crate) fn compress(self, data: &[u8]) -> Result<Vec<u8>> {
        match self {
            Self::None => Ok(data.to_vec()),
            Self::Lz4 => Ok(lz4_flex::block::compress(data)),
            Self::Zlib => Ok(miniz_oxide::deflate::compress_to_vec_zlib(data, 6)),
            Self::Zstd => zstd::bulk::compress(data, zstd::DEFAULT_COMPRESSION_LEVEL)
                .map_err(|error| Error::malformed(0, format!("cannot compress: {error}"))),
        }
    }

    /// Replaces the contents of `out` with the `size` bytes that `data` expands to.
    pub(crate) fn expand(self, data: &[u8], size: usize, out: &mut Vec<u8>) -> Result<()> {
        let fault = |why: &dyn std::fmt::Display| {
            let (name, why) = (self.name(), why.to_string().to_lowercase());
            let message = format!("{name} data does not expand to its stated {size} bytes: {why}");
            Error::malformed(0, message)
        };
        out.clear();
        out.try_reserve(size).map_err(|error| fault(&error))?;
        if matches!(self, Self::Lz4 | Self::Zlib) {
            if size / MAX_LZ4_OR_ZLIB_RATIO > data.len() {
                return Err(fault(&format_args!("it has only {}", data.len())));
            }
            out.resize(size, 0);
        }
        let found = match self {
            Self::None => {
                out.extend_from_slice(data);
                data.len()
            }
            Self::Lz4 => lz4_flex::block::decompress_into(data, out).map_err(|e| fault(&e))?,
            Self::Zstd => zstd::zstd_safe::decompress(out, data)
                .map_err(|code| fault(&zstd::zstd_safe::get_error_name(code)))?,
            Self::Zlib => {
                let input = std::iter::once(data);
                miniz_oxide::inflate::decompress_slice_iter_to_slice(out, input, true, false)
                    .map_err(|status| fault(&format_args!("{status:?}")))?
            }
        };
        if found != size {
            return Err(fault(&format_args!("it gives {found}")));
        }
        Ok(())
    }
}
