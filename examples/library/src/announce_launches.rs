//! A pass that calls the module's `@before_launch` ahead of each `rcir.launch`, as a profiler might.

use melior::{
    dialect::DialectHandle,
    ir::{
        BlockLike, Identifier, OperationRef,
        attribute::{DenseI32ArrayAttribute, FlatSymbolRefAttribute},
        operation::{OperationBuilder, OperationLike, WalkOrder, WalkResult},
        r#type::TypeId,
    },
    pass::{ExternalPass, Pass, create_external},
};

pub fn pass() -> Pass {
    static ID: u64 = 0;
    let run = |module: OperationRef, _: ExternalPass| {
        module.walk(WalkOrder::PreOrder, |op| {
            if op.name().as_string_ref().as_str() == Ok(rcir_dialect::ops::LAUNCH) {
                announce(op);
            }
            WalkResult::Advance
        });
    };
    create_external(
        run,
        TypeId::create(&ID),
        "AnnounceLaunches",
        "announce-launches",
        "Call @before_launch ahead of each launch",
        "builtin.module",
        &[DialectHandle::llvm()],
    )
}

fn announce(launch: OperationRef) {
    let owner = launch.context();
    // SAFETY: `owner` outlives the reference.
    let context = unsafe { owner.to_ref() };
    let name = |text| Identifier::new(context, text);
    let sizes = |values| DenseI32ArrayAttribute::new(context, values).into();
    let callee = FlatSymbolRefAttribute::new(context, "before_launch");
    let call = OperationBuilder::new("llvm.call", launch.location())
        .add_attributes(&[
            (name("callee"), callee.into()),
            (name("operandSegmentSizes"), sizes(&[0, 0])),
            (name("op_bundle_sizes"), sizes(&[])),
        ])
        .build()
        .expect("a call has no results to infer");
    let block = launch.block().expect("a launch is in a function");
    block.insert_operation_before(launch, call);
}
