//! The classifiers and the type layout, against clang's.

use rcir_abi::Abi;
use rcir_harness::tool::clang_ir;
use rcir_harness::{Program, Recipe, Runtime, Types, signature};

fn agrees_with_clang(abi: Abi) {
    let recipe = Recipe {
        seed: 1,
        kernels: 2000,
        max_params: 14,
        variables: 0,
        types: Types::Everything,
    };
    let program = Program::random(&recipe).restricted_to(abi);
    let source = program.cxx(Runtime::Cuda) + &program.cxx_layout_assertions();
    let ir = clang_ir(abi, Runtime::Cuda, &source);
    let stubs = signature::functions(&ir);
    for kernel in &program.kernels {
        let ours: Vec<_> = abi
            .classify(&kernel.params)
            .iter()
            .flat_map(signature::spelled)
            .collect();
        let theirs = &stubs[format!("__device_stub__{}", kernel.name).as_str()];
        assert_eq!(&ours, theirs, "{kernel:#?}");
    }
}

#[test]
fn x86_64_system_v() {
    agrees_with_clang(Abi::X86_64SysV);
}

#[test]
fn win64() {
    agrees_with_clang(Abi::Win64);
}

#[test]
fn aarch64() {
    agrees_with_clang(Abi::AArch64);
}

#[test]
fn apple_arm64() {
    agrees_with_clang(Abi::AppleArm64);
}

#[test]
fn ppc64le() {
    agrees_with_clang(Abi::Ppc64Le);
}
