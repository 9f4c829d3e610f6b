//! Upstream's lowering of ordinary host code to the `llvm` dialect.

use rcir_support::{Failed, ir::Op, pass::run_pipeline};

const PIPELINE: &str = "convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,\
    arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts";

const CAST: &str = "builtin.unrealized_conversion_cast";

fn is_lowered(op: Op) -> bool {
    matches!(
        op.name().split_once('.'),
        Some(("llvm" | "rcir" | "omp", _))
    ) || op.name() == CAST
}

fn first_unlowered(module: Op) -> Option<Op> {
    let mut found = None;
    module.walk(&mut |op| {
        found = found.or((!is_lowered(op)).then_some(op));
        found.is_none()
    });
    found
}

/// Lowers the `func`, `arith`, `math`, `cf`, `scf`, `affine`, `vector` and `memref` code in `module`,
/// and leaves rcir's operations. Anything else is an error.
pub fn lower_host_code(module: Op) -> Result<(), Failed> {
    if first_unlowered(module).is_none() {
        return Ok(());
    }
    melior::utility::register_all_passes();
    run_pipeline(module, PIPELINE)?;
    first_unlowered(module).map_or(Ok(()), |op| {
        Err(Failed::at(
            op.location(),
            format_args!("'{}' has no lowering to host code", op.name()),
        ))
    })
}

/// Removes the pairs of casts that meet where an unsigned value reaches a launch.
pub fn reconcile_casts(module: Op) -> Result<(), Failed> {
    let mut has_casts = false;
    module.walk(&mut |op| {
        has_casts |= op.name() == CAST;
        op.name() != "llvm.mlir.global"
    });
    if !has_casts {
        return Ok(());
    }
    melior::utility::register_all_passes();
    run_pipeline(module, "reconcile-unrealized-casts")
}
