//! The symbols that the vendors define: in their math libraries, or in the driver.

use crate::device::{
    arch::{Kind, Vendor},
    interface::SHARED_SPACE,
    target::Target,
    toolkit::Toolkits,
};
use rcir_support::llvm::{Global, Module};
use std::path::PathBuf;

/// The system calls of PTX, and the question that LLVM answers for libdevice.
const NVIDIA_PROVIDES: &[&str] = &[
    "vprintf",
    "malloc",
    "free",
    "__assertfail",
    "__nvvm_reflect",
];

/// Whether `declared` needs no definition.
pub fn is_provided(declared: Global, vendor: Vendor) -> bool {
    declared.is_intrinsic()
        // Dynamic shared memory.
        || declared.address_space() == SHARED_SPACE
        || vendor == Vendor::Nvidia && NVIDIA_PROVIDES.contains(&&*declared.name())
}

/// The vendor's library that would define `name`, if the name is of that kind.
pub fn library_for(
    name: &str,
    vendor: Vendor,
    toolkits: &Toolkits,
) -> Option<Result<PathBuf, String>> {
    match vendor {
        Vendor::Nvidia if name.starts_with("__nv_") => Some(toolkits.libdevice()),
        Vendor::Amd if name.starts_with("__ocml_") => Some(toolkits.rocm_library("ocml.bc")),
        Vendor::Amd if name.starts_with("__ockl_") => Some(toolkits.rocm_library("ockl.bc")),
        _ => None,
    }
}

/// Defines the constants by which ROCm's libraries choose their code, for IEEE arithmetic.
pub fn define_controls(module: &Module, target: &Target) {
    let Kind::Amd { processor, .. } = target.arch.kind else {
        return;
    };
    let [major, minor, stepping] = processor.version;
    let wave64 = u32::from(target.has_wave64());
    let controls = [
        ("__oclc_ABI_version", target.abi),
        ("__oclc_ISA_version", 1000 * major + 100 * minor + stepping),
        ("__oclc_correctly_rounded_sqrt32", 1),
        ("__oclc_daz_opt", 0),
        ("__oclc_finite_only_opt", 0),
        ("__oclc_unsafe_math_opt", 0),
        ("__oclc_wavefrontsize64", wave64),
        ("__oclc_wavefrontsize_log2", 5 + wave64),
    ];
    for (name, value) in controls {
        if let Some(control) = module.global(name).filter(|it| it.is_declaration()) {
            control.define_constant(value.into());
        }
    }
}
