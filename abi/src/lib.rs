//! C types, host calling conventions and stub names.
//!
//! Everything here is a pure function of its arguments: no MLIR, no files.

#![forbid(unsafe_code)]

mod classify;
mod ctype;
mod mangling;
mod passing;
mod refusal;

pub use ctype::{CType, Field, FloatKind, Struct};
pub use mangling::stub_name;
pub use passing::{Abi, Extension, IrType, Part, Passing};
