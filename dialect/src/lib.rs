//! The rcir dialect for MLIR: its registration, its verification, and a plain description of a
//! module that uses it.
//!
//! `ods/Rcir.td` defines the operations. This crate never changes a module, and opens a file only
//! in [`Contents`].

mod contents;
mod expansion;
mod exports;
mod ffi;
mod keywords;
pub mod ops;
mod program;
mod types;
mod value;
mod verify;

pub use contents::{Contents, DeferredImage};
pub use expansion::{Convention, LauncherParam, NaturalForm, Origin, Role};
pub use exports::Exports;
pub use ffi::handle;
pub use keywords::{Keyword, Linkage, Runtime, VariableKind, Visibility};
pub use program::{Image, ImageSource, Kernel, Program, Signature, Variable};
pub use types::{Shape, c_type, plain_type};
pub use verify::{NAME_RULE, is_fit_name};
