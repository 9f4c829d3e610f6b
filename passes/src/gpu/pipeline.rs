//! The way of `rcir build` from the `gpu` dialect to rcir's.

use super::GpuToRcir;
use crate::{
    CompileDevice, LowerPrepare, Pass,
    upstream::{self, Contents},
};
use rcir_support::{Diagnostic, Failed, OrReport, ir::Op};

/// Outlines and compiles the kernels of `module`, and turns the host's `gpu` operations into rcir's.
/// A module that has none stays as it is.
pub fn lower_gpu_dialect(
    module: Op,
    device: &CompileDevice,
    level: u8,
    host: &LowerPrepare,
) -> Result<(), Failed> {
    let contents = Contents::of(module);
    if !contents.has_any(&["gpu"]) {
        if !(device.options.arch.is_empty() && device.options.link.is_empty()) {
            let message =
                "--arch and --link are for the gpu dialect; an image is embedded as it is";
            Diagnostic::new(module.location(), message).warning();
        }
        return Ok(());
    }
    if contents.has_any(&["nvgpu.tma.create.descriptor"]) {
        // First, so that the kernels capture a tensor map as a pointer.
        upstream::run(module, "convert-nvgpu-to-nvvm")?;
    }
    if contents.has_any(&["gpu.launch"]) {
        // What a kernel refers to is copied, and the private original may be fit only for a device.
        upstream::run(module, "gpu-kernel-outlining,symbol-dce")?;
    }
    device.run_at_level(module, level)?;
    GpuToRcir {
        runtime: device.options.runtime().or_report(module.location())?,
        default_stream: host.default_stream,
        triple: host.triple.clone(),
    }
    .run(module)
}
