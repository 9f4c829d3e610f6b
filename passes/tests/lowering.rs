//! The passes as a library: on a melior module, in a context that the caller made.

use litcheck_filecheck::{filecheck, litcheck};
use melior::{Context, ir::Module, pass::PassManager, utility};
use rcir_passes::{LowerPrepare, Pass, Registration, Style};
use rcir_support::ir::Op;
use std::{cell::RefCell, rc::Rc};

const INPUT: &str = r#"
    rcir.fatbin @amd hip bytes "image"
    rcir.kernel @k in @amd : (i32) -> ()
"#;

fn context() -> Context {
    Context::new_with_registry(&rcir_passes::registry(), false)
}

fn lowered(pass: LowerPrepare) -> String {
    let context = context();
    let module = Module::parse(&context, INPUT).unwrap();
    pass.run(Op::of(&module)).unwrap();
    Op::of(&module).verify().unwrap();
    module.as_operation().to_string()
}

#[test]
fn the_defaults_give_what_clang_does() {
    filecheck!(
        lowered(LowerPrepare::default()),
        "
        CHECK: llvm.func @__device_stub__k(
        CHECK: llvm.call @hipLaunchKernel(
        CHECK: llvm.mlir.global external constant @k(
        CHECK: llvm.call @__hipRegisterFunction(
        CHECK: llvm.call @atexit(
        CHECK: priorities = [65535 : i32]
        "
    );
}

#[test]
fn options_are_fields() {
    let pass = LowerPrepare {
        style: Style::Compact,
        registration: Registration::Manual,
        ..LowerPrepare::default()
    };
    filecheck!(
        lowered(pass),
        "
        CHECK: @__hip_kernel_names
        CHECK: llvm.func @amd_register()
        CHECK-NOT: atexit
        CHECK: llvm.func @amd_unregister()
        "
    );
}

#[test]
fn a_textual_pipeline_can_name_the_pass() {
    rcir_passes::register();
    let context = context();
    let mut module = Module::parse(&context, INPUT).unwrap();
    let manager = PassManager::new(&context);
    utility::parse_pass_pipeline(
        manager.as_operation_pass_manager(),
        "builtin.module(lower-prepare{priority=7})",
    )
    .unwrap();
    manager.run(&mut module).unwrap();
    filecheck!(
        module.as_operation().to_string(),
        "CHECK: ctors = [@__hip_module_ctor], priorities = [7 : i32]"
    );
}

#[test]
fn errors_reach_the_callers_handler() {
    let (context, messages) = (context(), Rc::new(RefCell::new(String::new())));
    let sink = Rc::clone(&messages);
    context.attach_diagnostic_handler(move |diagnostic| {
        *sink.borrow_mut() = format!("{} {diagnostic}", diagnostic.location());
        true
    });
    let module = Module::parse(&context, "\nrcir.fatbin @gpu cuda file \"missing\"").unwrap();
    assert!(LowerPrepare::default().run(Op::of(&module)).is_err());
    filecheck!(
        messages.take(),
        "CHECK: :2:1) cannot read the image 'missing'"
    );
}
