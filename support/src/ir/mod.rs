//! Copyable handles for reading and building IR, over melior's types, attributes and locations.
//!
//! As in MLIR itself, a handle must not be used after its operation is erased.

mod attribute;
mod block;
mod context;
mod device;
mod elements;
mod flow;
mod op;
mod types;
mod upstream;

pub use attribute::AttributeExt;
pub use block::{Block, Place};
pub use context::{Cx, Linkage};
pub use device::{Detached, entries, expanded_count, file_position};
pub use elements::children;
pub use flow::ValueExt;
pub use melior::ir::{Attribute, Location, Type, TypeLike, ValueLike};
pub use op::{NewOp, Op};
pub use types::TypeExt;
pub use upstream::{GpuObject, Memref, element_type, float_bits, is_gpu_token, signature};

/// An SSA value.
pub type Value<'c> = melior::ir::Value<'c, 'c>;
