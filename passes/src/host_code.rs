//! Upstream's lowering of ordinary host code to the `llvm` dialect.

use crate::upstream::{self, Contents, PREPARATION, Steps};
use rcir_dialect::ops;
use rcir_support::{
    Diagnostic, Failed,
    ir::{AttributeExt, Op},
};

const BEFORE_PREPARATION: &Steps = &[
    (
        "async-to-async-runtime,async-runtime-ref-counting,convert-async-to-llvm",
        &["async"],
    ),
    ("expand-realloc,convert-scf-to-cf", &["memref.realloc"]),
    ("memref-expand", &["memref.reshape"]),
];

const AFTER_PREPARATION: &Steps = &[
    ("convert-math-to-funcs,convert-scf-to-cf", &["math.ipowi"]),
    ("arith-expand", &["arith", "affine"]),
    ("convert-vector-to-llvm", &["vector"]),
];

const TO_LLVM: &str = "convert-to-llvm,reconcile-unrealized-casts";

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

/// A schedule of the `transform` dialect is not code, and upstream's interpreter leaves it behind.
fn drop_schedules(module: Op) {
    fn is_schedule(op: Op) -> bool {
        match op.name() {
            "builtin.module" => op.children().next().is_some() && op.children().all(is_schedule),
            name => name.starts_with("transform."),
        }
    }
    for schedule in Vec::from_iter(module.children().filter(|&op| is_schedule(op))) {
        let message = "this schedule is left out; 'rcir-opt --transform-interpreter' applies one";
        Diagnostic::new(schedule.location(), message).warning();
        schedule.erase();
    }
}

/// Changes each of rcir's symbols, and each reference to one.
fn rename_own_symbols(module: Op, rename: impl Fn(&str) -> String) {
    let cx = module.cx();
    module.walk(&mut |op| {
        let references = match op.name() {
            ops::KERNEL | ops::GLOBAL | ops::FATBIN => ["sym_name", "fatbin"],
            name if name.starts_with("rcir.") => ["kernel", "symbol"],
            _ => return true,
        };
        for attribute in references {
            if let Some(name) = op
                .attribute(attribute)
                .and_then(AttributeExt::text)
                .map(&rename)
            {
                op.set_attribute(
                    attribute,
                    if attribute == "sym_name" {
                        cx.string(&name)
                    } else {
                        cx.symbol(&name)
                    },
                );
            }
        }
        false
    });
}

/// Lowers the code in `module` that upstream has a way to the `llvm` dialect for, and leaves rcir's
/// operations. Anything else is an error.
///
/// It may declare `malloc` or `erf` beside a kernel of that name, so the module need not verify
/// until `--lower-prepare` has run.
pub fn lower_host_code(module: Op) -> Result<(), Failed> {
    const ASIDE: &str = "rcir.";
    if first_unlowered(module).is_none() {
        return Ok(());
    }
    drop_schedules(module);
    rename_own_symbols(module, |name| [ASIDE, name].concat());
    let contents = Contents::of(module);
    let steps = [BEFORE_PREPARATION, PREPARATION, AFTER_PREPARATION];
    let passes: Vec<_> = steps
        .into_iter()
        .flat_map(|steps| contents.needed(steps))
        .chain([TO_LLVM])
        .collect();
    upstream::run(module, &passes.join(","))?;
    // LLVM has no intrinsic for what is left.
    if first_unlowered(module).is_some_and(|op| op.name().starts_with("math.")) {
        upstream::run(
            module,
            &format!("convert-math-to-libm,convert-vector-to-llvm,{TO_LLVM}"),
        )?;
    }
    rename_own_symbols(module, |name| {
        name.strip_prefix(ASIDE).unwrap_or(name).to_owned()
    });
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
    upstream::run(module, "reconcile-unrealized-casts")
}
