//! Running those of upstream's passes that a module calls for.

use rcir_support::{Failed, ir::Op, pass::run_pipeline};
use rustc_hash::FxHashSet;

/// Passes, each with the dialects and operations that call for it. Most modules need few, and a
/// pass that finds nothing to do still takes time.
pub type Steps = [(&'static str, &'static [&'static str])];

/// The way from structured code to what the conversions to the `llvm` dialect take, on either side.
pub const PREPARATION: &Steps = &[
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
];

/// The dialect in the name of an operation.
pub fn dialect(op: &str) -> &str {
    op.split('.').next().unwrap_or_default()
}

/// The names of the operations in a module, and of their dialects.
pub struct Contents<'c>(pub FxHashSet<&'c str>);

impl<'c> Contents<'c> {
    pub fn of(module: Op<'c>) -> Self {
        let mut names = FxHashSet::default();
        module.walk(&mut |op| {
            if names.insert(op.name()) {
                names.insert(dialect(op.name()));
            }
            true
        });
        Self(names)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.contains(name))
    }

    /// The passes among `steps` that the module calls for.
    pub fn needed(&self, steps: &'static Steps) -> impl Iterator<Item = &'static str> {
        steps
            .iter()
            .filter(|(_, causes)| self.has_any(causes))
            .map(|(pass, _)| *pass)
    }
}

/// Runs a textual pipeline of upstream's passes.
pub fn run(op: Op, pipeline: &str) -> Result<(), Failed> {
    melior::utility::register_all_passes();
    run_pipeline(op, pipeline)
}

/// Most of upstream's lowerings know memory spaces only by number. The vendors differ in `private`.
pub fn number_memory_spaces(module: Op, private: i64) {
    let spaces = [
        (c"#gpu.address_space<global>", 1),
        (c"#gpu.address_space<workgroup>", 3),
        (c"#gpu.address_space<private>", private),
    ];
    let cx = module.cx();
    module.replace_attributes(
        &spaces.map(|(name, number)| [cx.literal(name), cx.integer(64, number)]),
    );
}
