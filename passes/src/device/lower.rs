//! Upstream's lowering of a `gpu.module` to the `llvm` dialect and the vendor's own.

use super::{
    arch::{Vendor, age},
    interface, symbol_name,
    target::Target,
};
use rcir_support::{
    Failed,
    ir::{Detached, Op},
    pass::run_pipeline,
};
use rustc_hash::FxHashSet;

/// The passes that come before the vendor's, each with the dialects that call for it.
/// Most modules need few, and a pass that finds nothing to do still takes time.
const PREPARATION: &[(&str, &[&str])] = &[
    ("convert-linalg-to-loops", &["linalg"]),
    ("convert-complex-to-standard", &["complex"]),
    ("convert-nvgpu-to-nvvm", &["nvgpu"]),
    ("convert-vector-to-scf", &["vector"]),
    (
        "expand-strided-metadata",
        &[
            "memref.subview",
            "memref.collapse_shape",
            "memref.expand_shape",
            "memref.extract_strided_metadata",
        ],
    ),
    (
        "lower-affine",
        &[
            "affine",
            "vector",
            "linalg",
            "memref.subview",
            "memref.collapse_shape",
            "memref.expand_shape",
        ],
    ),
    ("convert-scf-to-cf", &["scf", "affine", "vector", "linalg"]),
    // Some operations exist only as inline PTX.
    ("convert-nvvm-to-llvm", &["nvgpu", "nvvm"]),
];

/// Operations of NVIDIA's that every version of PTX in use has.
const OLD_INSTRUCTIONS: &[&str] = &[
    "nvvm.read.ptx.sreg.",
    "nvvm.barrier0",
    "nvvm.shfl.",
    "nvvm.vote.",
];

fn dialect(op: &str) -> &str {
    op.split('.').next().unwrap_or_default()
}

/// The names of the operations in a module, and of their dialects.
struct Contents<'c>(FxHashSet<&'c str>);

impl<'c> Contents<'c> {
    fn of(module: Op<'c>) -> Self {
        let mut names = FxHashSet::default();
        module.walk(&mut |op| {
            names.extend([op.name(), dialect(op.name())]);
            true
        });
        Self(names)
    }

    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.contains(name))
    }
}

/// Whether `lowered` has instructions that may need a late version of PTX.
pub fn has_own_instructions(lowered: Op) -> bool {
    let is_new = |name: &str| {
        name.starts_with("nvvm.") && !OLD_INSTRUCTIONS.iter().any(|old| name.starts_with(old))
    };
    let contents = Contents::of(lowered);
    contents.has_any(&["llvm.inline_asm", "llvm.call_intrinsic"])
        || contents.0.iter().any(|name| is_new(name))
}

/// A lowered copy of `module` that serves all of `targets`, after its owner.
pub fn lower<'c>(module: Op<'c>, targets: &[Target]) -> Result<(Detached<'c>, Op<'c>), Failed> {
    let (cx, arch) = (module.cx(), &targets[0].arch);
    let vendor = arch.vendor();
    let foreign: &[_] = match vendor {
        Vendor::Nvidia => &["rocdl", "amdgpu"],
        Vendor::Amd => &["nvvm", "nvgpu"],
    };
    refuse(module, &targets[0], |name| foreign.contains(&dialect(name)))?;

    let contents = Contents::of(module);
    let needed = PREPARATION
        .iter()
        .filter(|(_, causes)| contents.has_any(causes));
    let mut passes: Vec<_> = needed.map(|(pass, _)| pass.to_string()).collect();
    passes.push(match vendor {
        Vendor::Nvidia => format!(
            "convert-gpu-to-nvvm{{has-redux={}}}",
            targets.iter().all(|it| age(&it.arch.chip) >= age("sm_80"))
        ),
        Vendor::Amd => format!(
            "convert-gpu-to-rocdl{{chipset={} runtime=HIP}}",
            chipset(&arch.chip)
        ),
    });
    passes.push("reconcile-unrealized-casts".to_owned());

    let (owner, copy) = Detached::module_around(module);
    // With these, the verifier finds the operations that an architecture lacks.
    let attributes: Vec<_> = targets
        .iter()
        .map(|it| it.attribute(cx, None))
        .collect::<Result<_, _>>()?;
    copy.set_attribute("targets", cx.array(&attributes));
    melior::utility::register_all_passes();
    run_pipeline(copy, &passes.join(","))?;
    refuse(copy, &targets[0], |name| {
        !["llvm", "builtin", vendor.dialect()].contains(&dialect(name))
    })?;
    refuse(copy, &targets[0], |name| dialect(name) == "builtin")?;

    interface::restore_byval(module, copy);
    for kernel in copy.children().filter(|&op| interface::is_kernel(op)) {
        kernel.set_attribute(&format!("{}.kernel", vendor.dialect()), cx.unit());
    }
    Ok((owner, copy))
}

/// The name that upstream's passes know a processor by, which have none for the generic ones.
fn chipset(chip: &str) -> String {
    let [major, minor, stepping] = age(chip);
    format!("gfx{major}{minor:x}{stepping:x}")
}

/// Fails at the first operation in `module` whose name is `unwanted`.
fn refuse(module: Op, target: &Target, unwanted: impl Fn(&str) -> bool) -> Result<(), Failed> {
    let mut found = None;
    module.walk(&mut |op| {
        found = found.or(unwanted(op.name()).then_some(op));
        found.is_none()
    });
    found.map_or(Ok(()), |op| {
        let what = match op.name() {
            "builtin.unrealized_conversion_cast" => "the type of this value".to_owned(),
            "gpu.func" | "func.func" => format!("the signature of '{}'", symbol_name(op)),
            name => format!("'{name}'"),
        };
        Err(Failed::at(
            op.location(),
            format_args!("{what} has no lowering for '{}'", target.arch),
        ))
    })
}
