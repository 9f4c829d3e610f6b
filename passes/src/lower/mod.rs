//! `--lower-prepare`: reads the module once, checks it, and emits `llvm` dialect from the result.
//!
//! | job | module |
//! | --- | --- |
//! | stubs, keys and launchers | `kernels`, `arguments`, `launch` |
//! | the same in assembly, for the compact style | `thunks`, `sysv`, `numbered` |
//! | shadows | `variables` |
//! | telling the runtime of each kernel and variable | `records`, `kernel_list`, `variable_list`, `tables`, `entries` |
//! | embedding and registering an image | `image`, `handle`, `constructors`, `batch`, `openmp` |
//! | operations inside functions | `uses` |

mod arguments;
mod batch;
mod check;
mod constructors;
mod entries;
mod handle;
mod image;
mod kernel_list;
mod kernels;
mod launch;
mod numbered;
mod openmp;
mod options;
mod records;
mod sysv;
mod tables;
mod thunks;
mod uses;
mod variable_list;
mod variables;

pub use options::{DefaultStream, ImageSection, LowerPrepare, Registration, SdkVersion, Style};

use crate::{
    Host, Pass,
    builder::{Binding, Body, Builder, Symbol},
    runtime::Vendor,
};
use md5::{Digest, Md5};
use melior::dialect::DialectRegistry;
use rcir_abi::Abi;
use rcir_dialect::{Exports, Linkage, Program, Runtime, Visibility};
use rcir_support::{
    Failed,
    ir::{self, Op, Value},
};
use std::{cell::RefCell, ops::Range};

impl Pass for LowerPrepare {
    const NAME: &'static str = "lower-prepare";
    const SUMMARY: &'static str =
        "Emit the embedded images, their registration and the launch stubs";

    fn add_dialects(registry: &DialectRegistry) {
        rcir_dialect::handle().insert_dialect(registry);
    }

    fn run(&self, module: Op) -> Result<(), Failed> {
        module
            .inner_modules()
            .try_for_each(|inner| self.run(inner))?;
        let program = Program::read(module);
        if program.images.is_empty() {
            return Ok(());
        }
        let host = Host::of(module, self.triple.as_deref())?;
        let uses = uses::collect(module, &program);
        check::program(self, &host, &program, &uses)?;
        host.stamp(module);

        let images_of = |runtime| {
            program
                .images
                .iter()
                .filter(|image| image.runtime == runtime)
                .count()
        };
        let lowering = Lowering {
            b: Builder::new(module, host),
            options: self,
            program: &program,
            image_counts: [Runtime::Cuda, Runtime::Hip].map(images_of),
            batches: batch::find(self, &program),
            tag: self.tag(&program),
            kept: RefCell::default(),
        };
        let keys = kernels::emit(&lowering, &uses)?;
        let shadows = variables::emit(&lowering);
        if self.registration == Registration::Entries {
            entries::emit(&lowering, &keys, &shadows);
        } else {
            constructors::emit(&lowering, &keys, &shadows)?;
        }
        uses::lower(&lowering, &uses, &keys, &shadows);
        tables::emit_used(&lowering, "llvm.compiler.used", lowering.kept.take());

        program.images.iter().for_each(|image| image.op.erase());
        program.kernels.iter().for_each(|kernel| kernel.op.erase());
        program
            .variables
            .iter()
            .for_each(|variable| variable.op.erase());
        lowering.b.finish()
    }
}

impl LowerPrepare {
    /// The hash of a symbol that only this object can define. Without one there is no assembly.
    fn tag(&self, program: &Program) -> String {
        let symbol = program
            .kernels
            .iter()
            .find_map(|kernel| match kernel.linkage {
                None => Some(kernel.name.to_owned()),
                Some(Linkage::Internal) if self.launchers => Some(
                    Exports {
                        prefix: &self.prefix,
                    }
                    .launcher(kernel),
                ),
                _ => None,
            });
        image::short_hash(Md5::new_with_prefix(symbol.unwrap_or_default()))
    }
}

/// What every emitter needs.
struct Lowering<'a, 'c> {
    b: Builder<'c>,
    options: &'a LowerPrepare,
    program: &'a Program<'c>,
    /// How many images CUDA and HIP have.
    image_counts: [usize; 2],
    /// The runs of images that share a constructor.
    batches: Vec<Range<usize>>,
    /// The end of each local name that assembly uses. LTO joins the assembly of all modules and renames
    /// what clashes only in IR, so no other object in the link may have the same.
    tag: String,
    /// Symbols that only assembly or the linker refers to, which an optimiser must not drop.
    kept: RefCell<Vec<String>>,
}

/// A constant address: some bytes into a symbol.
#[derive(Clone)]
struct Address {
    symbol: String,
    offset: u64,
}

impl Address {
    fn of(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            offset: 0,
        }
    }

    fn value<'c>(&self, body: &Body<'_, 'c>) -> Value<'c> {
        body.offset(body.address_of(&self.symbol), self.offset)
    }
}

impl Lowering<'_, '_> {
    fn abi(&self) -> Abi {
        self.b.host.classifier()
    }

    fn vendor(&self, image: usize) -> &'static Vendor {
        Vendor::of(self.program.images[image].runtime)
    }

    fn exports(&self) -> Exports<'_> {
        Exports {
            prefix: &self.options.prefix,
        }
    }

    fn keep(&self, symbol: impl Into<String>) {
        self.kept.borrow_mut().push(symbol.into());
    }

    /// In the compact style, marks a function that runs once or only moves a few values. LLVM compiles
    /// it several times faster when it does not try to improve it.
    fn glue<'b, 'c>(&self, function: Symbol<'b, 'c>) -> Symbol<'b, 'c> {
        if self.options.style == Style::Compact {
            function.flag("no_inline").flag("optimize_none")
        } else {
            function
        }
    }

    /// `name` for a runtime's only image, and with the image's symbol after it for one of several.
    fn per_image(&self, image: usize, name: &str) -> String {
        let image = &self.program.images[image];
        match self.image_counts[usize::from(image.runtime == Runtime::Hip)] {
            1 => name.to_owned(),
            _ => format!("{name}.{}", image.name),
        }
    }

    /// The binding of a stub, a handle or a shadow.
    fn binding(&self, linkage: Option<Linkage>, visibility: Option<Visibility>) -> Binding {
        let (linkage, usual) = match linkage {
            None => (ir::Linkage::External, self.options.visibility),
            Some(Linkage::Internal) => (ir::Linkage::Internal, Visibility::Default),
            Some(Linkage::LinkOnceOdr) => (ir::Linkage::LinkOnceOdr, self.options.visibility),
            Some(Linkage::WeakOdr) => (ir::Linkage::WeakOdr, self.options.visibility),
            // The definition may be in another shared library.
            Some(Linkage::Extern) => (ir::Linkage::External, Visibility::Default),
        };
        Binding {
            linkage,
            visibility: visibility.unwrap_or(usual),
        }
    }

    /// The binding of a launcher or an accessor. Being protected, it can be called from outside its
    /// library, and never gives way to another library's.
    fn export_binding(&self, linkage: Option<Linkage>) -> Binding {
        let is_only_one = matches!(linkage, None | Some(Linkage::Internal));
        let is_hidden = self.options.visibility == Visibility::Hidden;
        Binding {
            linkage: if is_only_one {
                ir::Linkage::External
            } else {
                ir::Linkage::WeakOdr
            },
            visibility: if is_hidden {
                Visibility::Protected
            } else {
                Visibility::Default
            },
        }
    }
}

/// The symbol of a kernel's handle or a variable's shadow. An internal one must not have a C name:
/// it would capture the calls that LLVM makes up, such as the one to `tanh`.
fn own_symbol(name: &str, linkage: Option<Linkage>) -> String {
    let is_mangled = name.starts_with("_Z") || name.starts_with('?');
    if linkage == Some(Linkage::Internal) && !is_mangled {
        format!("{name}.internal")
    } else {
        name.to_owned()
    }
}
