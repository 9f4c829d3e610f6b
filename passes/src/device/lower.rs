//! Upstream's lowering of a `gpu.module` to the `llvm` dialect and the vendor's own.

use super::{
    arch::{Vendor, age},
    interface, symbol_name,
    target::Target,
};
use crate::upstream::{self, Contents, PREPARATION, Steps, dialect, number_memory_spaces};
use rcir_support::{
    Failed,
    ir::{AttributeExt, Detached, NewOp, Op, Place},
};

/// Unrolled, because the other way goes through memory.
const FIRST: &Steps = &[("convert-vector-to-scf{full-unroll}", &["vector"])];
const BEFORE_THE_VENDOR: &Steps = &[
    // Some operations exist only as inline PTX.
    ("convert-nvvm-to-llvm", &["nvgpu", "nvvm"]),
    // The vendor's pass takes only the simplest operations on vectors.
    ("convert-vector-to-llvm", &["vector"]),
];
/// For the few functions that the vendor's library lacks.
const AFTER_THE_VENDOR: &Steps = &[("convert-math-to-llvm", &["math"])];

/// Operations of NVIDIA's that every version of PTX in use has.
const OLD_INSTRUCTIONS: &[&str] = &[
    "nvvm.read.ptx.sreg.",
    "nvvm.barrier0",
    "nvvm.shfl.",
    "nvvm.vote.",
];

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
    let vendors_pass = match vendor {
        Vendor::Nvidia => "convert-gpu-to-nvvm".to_owned(),
        Vendor::Amd => format!(
            "convert-gpu-to-rocdl{{chipset={} runtime=HIP}}",
            chipset(&arch.chip)
        ),
    };
    let mut passes: Vec<&str> = Vec::new();
    for steps in [FIRST, PREPARATION, BEFORE_THE_VENDOR] {
        passes.extend(contents.needed(steps).map(|pass| -> &str { pass }));
    }
    passes.push(&vendors_pass);
    passes.extend(
        contents
            .needed(AFTER_THE_VENDOR)
            .map(|pass| -> &str { pass }),
    );
    passes.push("reconcile-unrealized-casts");

    let (owner, copy) = Detached::module_around(module);
    simplify(copy, &contents, &targets[0]);
    // With these, the verifier finds the operations that an architecture lacks.
    let attributes: Vec<_> = targets
        .iter()
        .map(|it| it.attribute(cx, None))
        .collect::<Result<_, _>>()?;
    copy.set_attribute("targets", cx.array(&attributes));
    // The vendor's pass would send a call to such a function on to `_mlir_ciface_NAME`.
    let first = if declares_functions(copy) {
        "convert-func-to-llvm,"
    } else {
        ""
    };
    upstream::run(*owner, &format!("{first}gpu.module({})", passes.join(",")))?;
    refuse(copy, &targets[0], |name| {
        !["llvm", "builtin", vendor.dialect()].contains(&dialect(name))
    })?;
    refuse(copy, &targets[0], |name| dialect(name) == "builtin")?;

    interface::restore_byval(module, copy);
    for kernel in copy.children().filter(|&op| interface::is_kernel(op)) {
        interface::mark_as_kernel(kernel, vendor);
    }
    Ok((owner, copy))
}

/// Rewrites what no pass of upstream's lowers inside a `gpu.module`.
fn simplify(module: Op, contents: &Contents, target: &Target) {
    let (cx, vendor) = (module.cx(), target.arch.vendor());
    if contents.has_any(&[
        "gpu.subgroup_id",
        "gpu.subgroup_reduce",
        "vector.multi_reduction",
        "vector.mask",
    ]) {
        ["arith", "ub", "vector"]
            .into_iter()
            .for_each(|it| cx.load_dialect(it));
        module.expand_collectives(if target.has_wave64() { 64 } else { 32 });
    }
    if vendor == Vendor::Nvidia && contents.has_any(&["gpu.subgroup_id", "gpu.subgroup_size"]) {
        cx.load_dialect("arith");
        let (attributes, results) = (
            &[("value", cx.literal(c"32 : index"))],
            &[cx.literal(c"index").held_type().expect("it is a type")],
        );
        replace_each(
            module,
            "gpu.subgroup_size",
            NewOp {
                name: "arith.constant",
                attributes,
                results,
                ..NewOp::default()
            },
        );
    }
    if contents.has_any(&["vector"]) || declares_functions(module) {
        // The passes for these know memory spaces only by number.
        number_memory_spaces(module, if vendor == Vendor::Amd { 5 } else { 0 });
    }
    if vendor == Vendor::Amd && contents.has_any(&["cf.assert"]) {
        assert_by_trapping(module);
    }
}

/// Replaces each operation called `name` by one like `new`, with the same operands.
fn replace_each<'c>(module: Op<'c>, name: &str, new: NewOp<'_, 'c>) {
    module.walk(&mut |op| {
        if op.name() != name {
            return true;
        }
        let new = NewOp {
            operands: &op.operands(),
            ..new
        }
        .insert(Place::Before(op), op.location());
        op.replace_with(new.result(0).as_slice());
        false
    });
}

fn declares_functions(module: Op) -> bool {
    module
        .children()
        .any(|op| op.name() == "func.func" && op.body().is_none())
}

/// For AMD, upstream would lower `cf.assert` as on a host, to `puts` and `abort`.
fn assert_by_trapping(module: Op) {
    let cx = module.cx();
    cx.load_dialect("func");
    let helper = Detached::parse(
        cx,
        c"func.func private @rcir.assert(%holds: i1) {
          cf.cond_br %holds, ^done, ^failed
        ^failed:
          llvm.intr.trap
          cf.br ^done
        ^done:
          func.return
        }",
    );
    let attributes = &[("callee", cx.symbol(symbol_name(*helper)))];
    replace_each(
        module,
        "cf.assert",
        NewOp {
            name: "func.call",
            attributes,
            ..NewOp::default()
        },
    );
    helper.insert(Place::End(module.body().expect("a module has a block")));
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
