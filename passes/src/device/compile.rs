//! `--compile-device`

use super::{
    DeviceOptions,
    arch::Vendor,
    codegen::{Compiled, Job},
    gpu_modules, interface, lower,
    problem::{Places, Problems, as_it_is},
    symbol_name,
    target::Target,
    toolkit::Toolkits,
    translate,
};
use clap::Args;
use melior::dialect::DialectRegistry;
use rcir_image::Compression;
use rcir_support::{
    Failed, OrReport,
    ir::{Attribute, AttributeExt, Location, NewOp, Op, Place, Type},
    pass::Pass,
};
use rustc_hash::FxHashMap;
use std::{
    num::NonZero,
    sync::{Arc, Mutex, mpsc},
    thread,
};

/// LLVM recurses on deep expressions.
const STACK_SIZE: usize = 64 << 20;

/// Replaces each `gpu.module` by a `gpu.binary` that holds one fatbin or bundle.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct CompileDevice {
    /// What to compile for, and with.
    #[command(flatten)]
    pub options: DeviceOptions,
    /// How hard to optimise device code, from 0 to 3 [default: as -O]
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(..=3))]
    pub device_opt_level: Option<u8>,
    /// How many modules or architectures to compile at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
}

/// A module whose jobs have been started.
struct Started<'c> {
    module: Op<'c>,
    targets: Vec<Target>,
    kernels: Attribute<'c>,
    variable_types: FxHashMap<&'c str, Type<'c>>,
    places: Places<Location<'c>>,
}

impl Pass for CompileDevice {
    const NAME: &'static str = "compile-device";
    const SUMMARY: &'static str =
        "Compile each gpu.module to a gpu.binary that holds a fatbin or a bundle";

    fn add_dialects(registry: &DialectRegistry) {
        super::add_dialects(registry);
    }

    fn run(&self, module: Op) -> Result<(), Failed> {
        self.run_at_level(module, 2)
    }
}

impl CompileDevice {
    /// Runs the pass, at `level` unless it has a level of its own.
    pub fn run_at_level(&self, root: Op, level: u8) -> Result<(), Failed> {
        let modules = gpu_modules(root);
        if modules.is_empty() {
            return Ok(());
        }
        root.cx().register_translations();
        let level = self.device_opt_level.unwrap_or(level);
        let toolkits = Toolkits::new(&self.options);
        let (started, results) = self.in_parallel(&toolkits, |submit| {
            modules
                .iter()
                .map(|&module| self.start(module, level, submit))
                .collect::<Result<Vec<_>, _>>()
        });
        let mut results = results.into_iter();
        started?.into_iter().try_for_each(|started| {
            let compiled = results
                .by_ref()
                .take(started.targets.len())
                .collect::<Result<Vec<_>, _>>();
            started.finish(&compiled.map_err(|problems| started.places.report(problems))?)
        })
    }

    /// Runs the jobs that `produce` submits while it goes on, and gives their results in order.
    /// MLIR stays on this thread.
    fn in_parallel<T>(
        &self,
        toolkits: &Toolkits,
        produce: impl FnOnce(&mut dyn FnMut(Job)) -> T,
    ) -> (T, Vec<Result<Compiled, Problems>>) {
        let threads = self
            .jobs
            .or(thread::available_parallelism().ok())
            .map_or(1, NonZero::get);
        // The bound keeps few modules in memory.
        let (sender, receiver) = mpsc::sync_channel::<(usize, Job)>(threads.min(64));
        let receiver = Mutex::new(receiver);
        let next = || receiver.lock().ok()?.recv().ok();
        let work = || {
            Vec::from_iter(std::iter::from_fn(next).map(|(index, job)| (index, job.run(toolkits))))
        };
        thread::scope(|scope| {
            if self.options.may_ask_ptxas() {
                scope.spawn(|| toolkits.newest_ptx());
            }
            let (mut workers, mut count) = (Vec::new(), 0);
            let produced = produce(&mut |job| {
                if workers.len() < threads {
                    workers.push(
                        thread::Builder::new()
                            .stack_size(STACK_SIZE)
                            .spawn_scoped(scope, work)
                            .expect("a thread starts"),
                    );
                }
                sender.send((count, job)).expect("the receiver is alive");
                count += 1;
            });
            drop(sender);
            let mut results: Vec<_> = workers
                .into_iter()
                .flat_map(|it| it.join().expect("a job does not panic"))
                .collect();
            results.sort_by_key(|(index, _)| *index);
            (
                produced,
                results.into_iter().map(|(_, result)| result).collect(),
            )
        })
    }

    fn start<'c>(
        &self,
        module: Op<'c>,
        level: u8,
        submit: &mut dyn FnMut(Job),
    ) -> Result<Started<'c>, Failed> {
        let targets = Target::all_of(module, &self.options)?;
        let vendor = targets[0].arch.vendor();
        let mut started = Started {
            module,
            kernels: interface::kernels(module, vendor)?,
            variable_types: FxHashMap::default(),
            places: Places::of(module),
            targets,
        };
        let places = Arc::new(started.places.to_text());
        // Only AMD's lowering depends on the processor.
        for group in started
            .targets
            .chunks(if vendor == Vendor::Amd { 1 } else { usize::MAX })
        {
            places.guard(
                &format!("lower this module for '{}'", group[0].arch),
                as_it_is,
                || {
                    let (_owner, lowered) = lower::lower(module, group)?;
                    started.variable_types = interface::variable_types(lowered);
                    let has_own_instructions = lower::has_own_instructions(lowered);
                    for target in group {
                        let code = translate(lowered, target)?;
                        let mut target = target.clone();
                        target.has_own_instructions = has_own_instructions;
                        submit(Job {
                            code,
                            target,
                            level,
                            places: Arc::clone(&places),
                        });
                    }
                    Ok(())
                },
            )?;
        }
        Ok(started)
    }
}

impl Started<'_> {
    /// Replaces the module by its binary.
    fn finish(&self, compiled: &[Compiled]) -> Result<(), Failed> {
        let (cx, at) = (self.module.cx(), self.module.location());
        let images: Vec<_> = compiled
            .iter()
            .flat_map(|it| &it.images)
            .map(Vec::as_slice)
            .collect();
        let container = match self.targets[0].arch.vendor() {
            Vendor::Nvidia => rcir_image::write_fatbin(&images, Compression::None),
            Vendor::Amd => rcir_image::write_bundle(&images, Compression::None),
        };
        let object = cx.gpu_object(
            self.targets[0].attribute(cx, compiled[0].ptx)?,
            &container.or_report(at)?,
        );
        let mut globals = Vec::new();
        for variable in &compiled[0].variables {
            let own = self.variable_types.get(variable.name.as_str()).copied();
            let ty = own
                .or_else(|| cx.parse_attribute(&variable.ty)?.held_type())
                .ok_or(Failed)?;
            globals.push((
                variable.name.as_str(),
                cx.array(&[cx.type_attribute(ty), cx.string(variable.space)]),
            ));
        }
        let attributes = &[
            ("sym_name", cx.string(symbol_name(self.module))),
            ("offloadingHandler", cx.literal(c"#gpu.select_object")),
            ("objects", cx.array(&[object])),
            (interface::KERNELS, self.kernels),
            ("rcir.globals", cx.dictionary(&globals)),
        ];
        NewOp {
            name: "gpu.binary",
            attributes,
            ..NewOp::default()
        }
        .insert(Place::Before(self.module), at);
        self.module.erase();
        Ok(())
    }
}
