//! `--link-device-libs`

use super::{
    DeviceOptions, add_dialects,
    arch::Vendor,
    gpu_modules, interface, link, lower,
    problem::{Places, Problems, as_it_is},
    program, symbol_name,
    target::Target,
    toolkit::Toolkits,
    translate,
};
use clap::Args;
use melior::dialect::DialectRegistry;
use rcir_support::{
    Failed,
    ir::{Detached, Op, Place},
    llvm::Context,
    llvm::Module,
    pass::Pass,
};

/// Replaces each `gpu.module` that calls a library by one that holds all its code, in the `llvm` dialect.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct LinkDeviceLibs {
    /// What to link, and for which GPU.
    #[command(flatten)]
    pub options: DeviceOptions,
}

impl Pass for LinkDeviceLibs {
    const NAME: &'static str = "link-device-libs";
    const SUMMARY: &'static str =
        "Check each gpu.module against bitcode libraries, and inline what it calls";

    fn add_dialects(registry: &DialectRegistry) {
        add_dialects(registry);
    }

    fn run(&self, root: Op) -> Result<(), Failed> {
        root.cx().register_translations();
        let toolkits = Toolkits::new(&self.options);
        gpu_modules(root).into_iter().try_for_each(|module| {
            let targets = Target::all_of(module, &self.options)?;
            let places = Places::of(module);
            places.to_text().guard("link this module", as_it_is, || {
                let kernels = interface::kernels(module, targets[0].arch.vendor())?;
                let (_owner, lowered) = lower::lower(module, &targets)?;
                translate(lowered, &targets[0])?.open(|code| {
                    let libraries = link_and_inline(&code, &targets, &toolkits)
                        .map_err(|it| places.report(it))?;
                    if libraries.is_empty() {
                        return Ok(());
                    }
                    let cx = module.cx();
                    let attribute = |target: &Target| {
                        target.attribute(cx, target.ptx_version(&libraries, &toolkits))
                    };
                    let attributes: Vec<_> =
                        targets.iter().map(attribute).collect::<Result<_, _>>()?;
                    replace_contents(module, code, targets[0].arch.vendor())?;
                    module.set_attribute("targets", cx.array(&attributes));
                    module.set_attribute(interface::KERNELS, kernels);
                    Ok(())
                })
            })
        })
    }
}

fn link_and_inline(
    code: &Module,
    targets: &[Target],
    toolkits: &Toolkits,
) -> Result<Vec<link::Library>, Problems> {
    let (first, others) = (&targets[0], &targets[1..]);
    for target in others {
        for path in &target.libraries {
            link::Library::open(path, &Context::default())?
                .0
                .check_target(&target.arch)?;
        }
    }
    let libraries = program::complete(code, first, toolkits)?;
    if first.arch.vendor() == Vendor::Amd && !others.is_empty() && !libraries.is_empty() {
        let message = "linked code suits only one of AMD's processors; name one, or use --compile-device for several";
        return Err(message.to_owned().into());
    }
    first
        .machine(None, 0)?
        .optimize(code, "always-inline,cgscc(inline),globaldce")?;
    Ok(libraries)
}

fn replace_contents(module: Op, code: Module, vendor: Vendor) -> Result<(), Failed> {
    let cx = module.cx();
    let kernels: rustc_hash::FxHashSet<_> = code
        .functions()
        .filter(|it| it.is_kernel())
        .map(|it| it.name())
        .collect();
    cx.load_dialect("dlti");
    let imported = code.import(cx)?;
    module.children().for_each(Op::erase);
    let body = module.body().expect("a module has a block");
    for symbol in imported
        .children()
        .filter(|&op| !symbol_name(op).is_empty())
    {
        let symbol = Detached::copy_of(symbol).insert(Place::End(body));
        if kernels.contains(symbol_name(symbol)) {
            interface::mark_as_kernel(symbol, vendor);
        }
    }
    Ok(())
}
