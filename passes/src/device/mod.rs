//! Compiling device code, and linking bitcode libraries into it.
//!
//! Upstream's passes lower each `gpu.module` on the calling thread. From LLVM IR on, each module
//! and architecture is a job with an LLVM context of its own, which runs on any thread.

mod arch;
mod codegen;
mod compile;
mod interface;
mod link;
mod link_pass;
mod lower;
mod problem;
mod program;
mod ptx;
mod target;
mod toolkit;

pub use compile::CompileDevice;
pub use link::Listing;
pub use link_pass::LinkDeviceLibs;

use clap::Args;
use melior::dialect::DialectRegistry;
use ptx::PtxVersion;
use rcir_support::{
    Failed, OrReport,
    ir::{AttributeExt, Op},
    llvm::Parcel,
};
use std::path::PathBuf;
use target::Target;

/// What device code is compiled for, and with.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct DeviceOptions {
    /// A GPU to compile for: sm_90 (machine code and PTX), compute_90 (PTX alone) or gfx90a; repeat it for several [default: the module's own targets]
    #[arg(long, value_delimiter = ',')]
    pub arch: Vec<String>,
    /// A library of device bitcode to link; repeat it for several
    #[arg(long, value_name = "LIB.bc")]
    pub link: Vec<PathBuf>,
    /// NVIDIA's toolkit, for ptxas and libdevice [default: CUDA_PATH, else around the ptxas on PATH]
    #[arg(long, value_name = "FOLDER")]
    pub cuda_path: Option<PathBuf>,
    /// ROCm, for its device libraries and ld.lld [default: ROCM_PATH, else the usual places]
    #[arg(long, value_name = "FOLDER")]
    pub rocm_path: Option<PathBuf>,
    /// The version of PTX to write [default: one that suits the architecture and the libraries]
    #[arg(long, value_name = "X.Y")]
    pub ptx_version: Option<PtxVersion>,
}

impl DeviceOptions {
    /// The runtime that the first `--arch` is for.
    pub(crate) fn runtime(&self) -> Result<Option<rcir_dialect::Runtime>, String> {
        let first: Option<arch::Arch> = self.arch.first().map(|it| it.parse()).transpose()?;
        Ok(first.map(|it| match it.vendor() {
            arch::Vendor::Nvidia => rcir_dialect::Runtime::Cuda,
            arch::Vendor::Amd => rcir_dialect::Runtime::Hip,
        }))
    }

    /// Whether a library is likely to raise the PTX version, so that ptxas can be asked ahead.
    fn may_ask_ptxas(&self) -> bool {
        !self.link.is_empty()
            && self.ptx_version.is_none()
            && !self.arch.iter().any(|it| it.starts_with("gfx"))
    }
}

fn add_dialects(registry: &DialectRegistry) {
    rcir_dialect::handle().insert_dialect(registry);
}

fn gpu_modules(root: Op) -> Vec<Op> {
    let mut modules = Vec::new();
    root.walk(&mut |op| {
        modules.extend((op.name() == "gpu.module").then_some(op));
        op.name() == "builtin.module"
    });
    modules
}

fn symbol_name<'c>(op: Op<'c>) -> &'c str {
    op.attribute("sym_name")
        .and_then(AttributeExt::text)
        .unwrap_or_default()
}

/// Translates a lowered `module` for `target`.
fn translate(module: Op, target: &Target) -> Result<Parcel, Failed> {
    let cx = module.cx();
    let machine = target.machine(None, 0).or_report(module.location())?;
    // Set first, because the translation takes each default alignment from the layout.
    module.set_attribute("llvm.data_layout", cx.string(&machine.data_layout()));
    // What LLVM's verifier prints has no place.
    let parcel = Parcel::translate(module).map_err(|Failed| {
        Failed::at(
            module.location(),
            "cannot translate this module to valid LLVM IR",
        )
    })?;
    parcel.adopt(&machine);
    Ok(parcel)
}

/// The end of a message that offers the names most like `wrong`, if any is near.
fn nearest(wrong: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let scored = known.map(|name| (strsim::normalized_damerau_levenshtein(wrong, &name), name));
    let mut near: Vec<_> = scored.filter(|(score, _)| *score >= 0.6).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    near.dedup();
    let names: Vec<_> = near
        .iter()
        .take(3)
        .map(|(_, name)| format!("'{name}'"))
        .collect();
    (!names.is_empty()).then(|| format!("; the nearest: {}", names.join(", ")))
}
