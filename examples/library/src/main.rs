//! `rcir-library-example IN.mlir OUT.o`: a compiler on melior that runs a pass of its own and then rcir's.

mod announce_launches;

use melior::{Context, ir::Module, pass::PassManager, utility};
use rcir_emit::{Code, Kind, Settings};
use rcir_passes::Host;
use rcir_support::{files, ir::Op, llvm};
use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(Into::into).collect();
    let [input, output] = &paths[..] else {
        return Err("usage: rcir-library-example IN.mlir OUT.o".into());
    };

    let context = Context::new_with_registry(&rcir_passes::registry(), false);
    utility::register_all_llvm_translations(&context);
    rcir_passes::register();

    // Where the images that the module names are found.
    files::set_base(input.parent().ok_or("the input is not a file")?);
    let mut module =
        Module::parse(&context, &fs::read_to_string(input)?).ok_or("the input is not valid")?;

    let own = PassManager::new(&context);
    own.add_pass(announce_launches::pass());
    own.run(&mut module)?;

    let lowering = PassManager::new(&context);
    utility::parse_pass_pipeline(
        lowering.as_operation_pass_manager(),
        "builtin.module(pack-images,check-images,lower-prepare{style=compact})",
    )?;
    lowering.run(&mut module)?;

    // Only the llvm dialect is left, so any back end would do. This one is rcir's.
    let (module, llvm) = (Op::of(&module), llvm::Context::default());
    let settings = Settings {
        kind: Kind::Object,
        triple: &Host::of(module, None)?.triple,
        level: 2,
        optimize: true,
        source_name: "example",
    };
    Code::compile(module, &llvm, settings)?.write(&mut fs::File::create(output)?)?;
    Ok(())
}
