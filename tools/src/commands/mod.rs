//! One module for each subcommand.

pub mod build;
pub mod completions;
pub mod import;
pub mod inspect;
pub mod offload_wrapper;
pub mod opt;
pub mod translate;

use crate::output::Outputs;
use rcir_emit::{Code, Kind, Settings};
use rcir_passes::{Host, LowerPrepare, Pass, Style};
use rcir_support::{Failed, Session, Source, ir::Op, llvm};
use std::path::Path;

/// A session that knows every dialect and translation. It is never torn down: the process ends sooner.
fn session() -> &'static Session {
    let session = Box::leak(Box::new(Session::new(&rcir_passes::registry())));
    melior::utility::register_all_llvm_translations(session.context());
    session
}

/// Keeps `module` until the process ends.
fn keep(module: melior::ir::Module<'static>) -> Op<'static> {
    Op::of(Box::leak(Box::new(module)))
}

/// Reads a module that lasts as long as the process.
fn parse(source: Source) -> Result<Op<'static>, Failed> {
    session().parse(source).map(keep)
}

/// The last steps to host code, which `build` and `offload-wrapper` share.
struct Backend<'a> {
    lowering: LowerPrepare,
    /// `None` for the lowered MLIR.
    kind: Option<Kind>,
    level: u8,
    source_name: &'a str,
}

impl Backend<'_> {
    /// Lowers `module`, whose host code is in the `llvm` dialect, and writes it to `path`.
    fn write(self, module: Op, path: &Path, outputs: &mut Outputs) -> Result<(), Failed> {
        let host = Host::of(module, self.lowering.triple.as_deref())?;
        // The lowering's own code is as good as the optimiser would make it.
        let optimize = module
            .children()
            .any(|op| op.name() == "llvm.func" && op.body().is_some());
        if self.lowering.style == Style::Compact {
            // This pays for the loop around each kernel's registration.
            llvm::store_stack_arguments();
        }
        LowerPrepare {
            defer_images: self.kind.is_some(),
            ..self.lowering
        }
        .run(module)?;
        rcir_passes::reconcile_casts(module)?;
        host.stamp(module);
        let Some(kind) = self.kind else {
            return outputs.write(path, |file| module.print(file));
        };
        let settings = Settings {
            kind,
            triple: &host.triple,
            level: self.level,
            optimize,
            source_name: self.source_name,
        };
        let context: &llvm::Context = Box::leak(Box::default());
        let code = Code::compile(module, context, settings)?;
        outputs.write(path, |file| code.write(file))
    }
}
