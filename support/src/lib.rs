//! Safe wrappers for the parts of MLIR and LLVM that melior lacks.
//!
//! The project's `unsafe` lives here and in the dialect's `ffi` module. Nothing in this crate
//! knows the rcir dialect.

mod diagnostic;
mod ffi;
pub mod files;
pub mod heap;
mod input;
pub mod ir;
pub mod last_resort;
pub mod llvm;
mod nesting;
pub mod opt;
pub mod pass;
mod session;
mod source;

pub use diagnostic::{Diagnostic, Failed, OrReport};
pub use input::Input;
pub use session::Session;
pub use source::Source;
