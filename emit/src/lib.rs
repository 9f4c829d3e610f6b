//! LLVM IR, objects, headers and bindings from rcir modules.
//!
//! Nothing here creates a file: each writer takes the place to write to.

#![forbid(unsafe_code)]

mod bindings;
mod code;
mod stream;

pub use bindings::Bindings;
pub use code::{Code, Kind, Settings};
