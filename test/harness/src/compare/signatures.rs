//! For hosts whose programs cannot run here: rcir's stubs take what clang's take.

use std::collections::HashSet;

use rcir_abi::Abi;
use rcir_harness::signature::functions;
use rcir_harness::tool::llvm;

use crate::case::{Case, STYLES};

pub fn compare(case: &Case) {
    let stubs = || {
        case.program
            .kernels
            .iter()
            .map(|kernel| format!("__device_stub__{}", kernel.name))
    };

    let clang_ir = case.run(case.clang_on_kernels().args(["-emit-llvm", "-o", "-"]));
    let rcir_ir =
        case.run(
            case.rcir("kernels.mlir", "clang")
                .args(["-O0", "--emit=llvm", "-o", "-"]),
        );
    let (theirs, ours) = (functions(&clang_ir), functions(&rcir_ir));
    for name in stubs().chain([format!("{}LaunchKernel", case.runtime.name())]) {
        assert_eq!(ours[name.as_str()], theirs[name.as_str()], "{name}");
    }

    let prefix = if case.abi == Abi::AppleArm64 { "_" } else { "" };
    for style in STYLES {
        let object = format!("{style}.o");
        case.run(case.rcir("kernels.mlir", style).args(["-o", &object]));
        let symbols =
            case.run(llvm("llvm-nm").args(["-j", "--defined-only", "--extern-only", &object]));
        let symbols: HashSet<_> = symbols.lines().collect();
        let kernels = case
            .program
            .kernels
            .iter()
            .map(|kernel| kernel.name.clone());
        let variables = case
            .program
            .variables
            .iter()
            .map(|variable| variable.name.clone());
        for name in stubs().chain(kernels).chain(variables) {
            assert!(
                symbols.contains(format!("{prefix}{name}").as_str()),
                "{object} lacks {name}"
            );
        }
    }
}
