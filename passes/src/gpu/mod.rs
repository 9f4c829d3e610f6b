//! `--gpu-to-rcir`: upstream's `gpu` dialect on the host's side, once the device code is compiled.
//!
//! | job | module |
//! | --- | --- |
//! | what a `gpu.binary` holds | `binary` |
//! | its kernels and variables as rcir's operations | `declarations`, `names` |
//! | launches and the other operations inside functions | `operations`, `launch`, `memref` |
//! | calls of the runtime | `site`, `memory`, `tensor_map` |
//! | tokens as streams | `streams`, `tokens` |
//! | all that `rcir build` does to the `gpu` dialect | `pipeline` |
//! | calls that upstream's passes have already made of its wrapper library | `wrappers` |

mod binary;
mod declarations;
mod launch;
mod memory;
mod memref;
mod names;
mod operations;
mod pipeline;
mod site;
mod streams;
mod tensor_map;
mod tokens;
mod wrappers;

pub use pipeline::lower_gpu_dialect;

use crate::{DefaultStream, Host, Pass, builder::Builder, runtime::Vendor};
use binary::Binary;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use melior::dialect::DialectRegistry;
use rcir_dialect::{Keyword, Runtime, ops};
use rcir_support::{Failed, ir::Op};
use site::Calls;
use tokens::Tokens;

const BINARY: &str = "gpu.binary";
const LAUNCH: &str = "gpu.launch_func";
const CAST: &str = "builtin.unrealized_conversion_cast";

/// Turns `gpu.binary` and the host's `gpu` operations into rcir's and into calls of the runtime.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct GpuToRcir {
    /// The runtime for memory and streams [default: that of the module's images]
    #[arg(long, value_parser = PossibleValuesParser::new(["cuda", "hip"]).map(|name| if name == "cuda" { Runtime::Cuda } else { Runtime::Hip }))]
    pub runtime: Option<Runtime>,
    /// The stream of the operations that have no token
    #[arg(long, default_value = "legacy")]
    pub default_stream: DefaultStream,
    /// The host, if the module does not name it [default: this machine]
    #[arg(long)]
    pub triple: Option<String>,
}

impl Pass for GpuToRcir {
    const NAME: &'static str = "gpu-to-rcir";
    const SUMMARY: &'static str =
        "Turn gpu.binary and the host's gpu operations into rcir's and into runtime calls";

    fn add_dialects(registry: &DialectRegistry) {
        rcir_dialect::handle().insert_dialect(registry);
    }

    fn run(&self, module: Op) -> Result<(), Failed> {
        module
            .inner_modules()
            .try_for_each(|inner| self.run(inner))?;
        let mut all = Vec::new();
        module.walk(&mut |op| {
            all.push(op);
            op.name() != "builtin.module"
        });
        all.iter().try_for_each(|&op| check_is_ready(op))?;
        ["llvm", "rcir"]
            .into_iter()
            .for_each(|name| module.cx().load_dialect(name));
        if all.iter().any(|op| op.name().starts_with("gpu.")) {
            crate::upstream::number_memory_spaces(module, 5);
        }
        let binaries = module
            .children()
            .filter(|op| op.name() == BINARY)
            .map(Binary::read);
        let binaries = binaries.collect::<Result<Vec<_>, _>>()?;
        let operations: Vec<_> = all
            .iter()
            .copied()
            .filter(|&op| operations::is_known(op))
            .collect();
        let kernels = declarations::emit(module, &binaries, &operations)?;
        let wrappers = wrappers::Wrappers::find(&all);

        let b = Builder::new(module, Host::of(module, self.triple.as_deref())?);
        let vendor = self.host_runtime(module)?.map(Vendor::of);
        let calls = Calls::new(&b, module, vendor, self.default_stream);
        let mut tokens = Tokens::retype(&b, &all)?;
        operations::lower(&calls, &operations, &kernels, &mut tokens)?;
        tokens.release(&calls)?;
        wrappers.replace(&calls);

        binaries.iter().for_each(|binary| binary.op.erase());
        module.remove_attribute("gpu.container_module");
        b.finish()
    }
}

impl GpuToRcir {
    /// The runtime for memory and streams, if anything tells.
    fn host_runtime(&self, module: Op) -> Result<Option<Runtime>, Failed> {
        match (self.runtime, only_runtime(module)) {
            (Some(asked), Some(found)) if asked != found => {
                let message = format_args!(
                    "the module's images are for '{found}', but '{asked}' was asked for"
                );
                Err(Failed::at(module.location(), message))
            }
            (asked, found) => Ok(asked.or(found)),
        }
    }
}

fn check_is_ready(op: Op) -> Result<(), Failed> {
    let message = match op.name() {
        "gpu.launch" => "is not outlined: run --gpu-kernel-outlining and compile the kernel first",
        "gpu.module" => "is not compiled: run --compile-device or --gpu-module-to-binary first",
        _ if operations::is_known(op) && tokens::function_of(op).is_none() => {
            "must be inside a function"
        }
        _ => return Ok(()),
    };
    Err(Failed::at(
        op.location(),
        format_args!("'{}' {message}", op.name()),
    ))
}

/// The runtime of the module's images, if they agree.
fn only_runtime(module: Op) -> Option<Runtime> {
    let images = module.children().filter(|op| op.name() == ops::FATBIN);
    let mut runtimes = images
        .filter_map(Runtime::of)
        .filter(|&it| it != Runtime::OpenMp);
    runtimes
        .next()
        .filter(|&first| runtimes.all(|other| other == first))
}
