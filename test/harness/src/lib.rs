//! Seeded random GPU programs, for tests and benchmarks.
//!
//! A [`Program`] prints itself as C++ for clang, as rcir dialect, and as a PTX image.
//!
//! ```
//! use rcir_harness::{Program, Recipe, Runtime, Types};
//!
//! let recipe = Recipe { seed: 1, kernels: 100, max_params: 6, variables: 0, types: Types::Scalars };
//! let program = Program::random(&recipe);
//! assert!(program.cxx(Runtime::Cuda).contains("__global__ void k99("));
//! assert!(program.dialect(Runtime::Cuda, "image.ptx").contains("rcir.kernel @k99 "));
//! assert!(program.ptx().contains(".entry k99("));
//! ```

#![forbid(unsafe_code)]

mod cxx;
mod dialect;
mod program;
mod ptx;
mod random;
pub mod signature;
pub mod tool;

pub use dialect::mlir_type;
pub use program::{Kernel, Program, Runtime, Space, Variable, commas};
pub use random::{Recipe, Types};
