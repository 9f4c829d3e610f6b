//! Reads and writes GPU device images, and the containers and host files that hold them.
//!
//! Every reader borrows a `&[u8]`, usually a mapped file, and touches only headers and metadata
//! unless the data is compressed or is text. No input makes one panic, and what one allocates is
//! bounded by [`limits`]. There is no MLIR here, and no file is opened.
//!
//! ```
//! use rcir_image::{Compression, read, write_fatbin};
//!
//! let ptx = b".version 8.0\n.target sm_90\n.entry k(.param .u8 a, .param .f64 b) { ret; }";
//! let fatbin = write_fatbin(&[ptx], Compression::Zstd)?;
//! let images = read(&fatbin)?;
//! assert_eq!(images[0].arch, "sm_90");
//! assert_eq!(images[0].kernels[0].params[1].offset, 8);
//! # Ok::<(), rcir_image::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bundle;
mod bytes;
mod code_object;
mod compression;
mod cubin;
mod elf;
mod error;
mod fatbin;
mod format;
mod host;
pub mod interface;
mod large_cubin;
pub mod limits;
mod mangled;
mod model;
mod offload_binary;
mod pack;
mod ptx;
pub mod report;
mod walk;

pub use bundle::write_bundle;
pub use compression::Compression;
pub use error::{Error, ErrorKind, Result};
pub use fatbin::write_fatbin;
pub use format::{Format, check_complete, container_len, identify};
pub use model::{Image, Initial, Kernel, Kind, Param, Scalar, Space, Variable, Vendor};
pub use offload_binary::offload_payload;
pub use pack::{Packed, pack};
pub use walk::{read, read_all, read_first};
