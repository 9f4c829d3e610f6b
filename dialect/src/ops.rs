//! The names of the operations.

#![allow(missing_docs, reason = "ods/Rcir.td describes each")]

pub const FATBIN: &str = "rcir.fatbin";
pub const KERNEL: &str = "rcir.kernel";
pub const GLOBAL: &str = "rcir.global";
pub const LAUNCH: &str = "rcir.launch";
pub const KERNEL_HANDLE: &str = "rcir.kernel_handle";
pub const FATBIN_HANDLE: &str = "rcir.fatbin_handle";
pub const GLOBAL_ADDRESS: &str = "rcir.global_address";

use rcir_support::ir::{AttributeExt, Op, Value};

/// The symbol that a launch or one of the address operations refers to.
pub fn used_symbol<'c>(op: Op<'c>) -> &'c str {
    let attribute = if op.name() == LAUNCH {
        "kernel"
    } else {
        "symbol"
    };
    op.attribute(attribute)
        .and_then(AttributeExt::text)
        .unwrap_or_default()
}

/// The operands of an `rcir.launch`.
pub struct Launch<'c> {
    /// The grid's three dimensions, then the block's.
    pub dimensions: Vec<Value<'c>>,
    /// Empty without the clause.
    pub cluster: Vec<Value<'c>>,
    pub shared_bytes: Option<Value<'c>>,
    pub stream: Option<Value<'c>>,
    pub args: Vec<Value<'c>>,
}

impl<'c> Launch<'c> {
    /// Reads `op`, which has passed the checks generated from ODS.
    pub fn read(op: Op<'c>) -> Self {
        let sizes = op
            .attribute("operandSegmentSizes")
            .and_then(AttributeExt::i32_elements);
        let sizes = sizes.expect("a launch has operand segments");
        let mut operands = op.operands().into_iter();
        let mut take = |count: i32| operands.by_ref().take(count as usize).collect::<Vec<_>>();
        Self {
            dimensions: take(6),
            cluster: take(sizes[6]),
            shared_bytes: take(sizes[7]).pop(),
            stream: take(sizes[8]).pop(),
            args: take(sizes[9]),
        }
    }
}
