//! The functions that register and unregister images, and who calls them.

use super::{
    Address, Lowering, Registration, Style, batch, entries,
    handle::HandleSlot,
    image::{self, Names},
    kernel_list, openmp,
    records::{Class, Record, Registrar},
    variable_list::Variables,
    variables::Shadow,
};
use crate::{
    Format,
    builder::{Binding, Body, Symbol},
    runtime::{Sections, Vendor},
};
use md5::{Digest, Md5};
use rcir_dialect::{Contents, Image, ImageSource, Runtime, VariableKind};
use rcir_support::{Failed, OrReport, ir::NewOp};

/// The number of kernels and variables from which the speed of their registration shows.
pub const WORTH_OPTIMIZING: usize = 100;
const MODULE_ID_SECTION: Sections = [
    "__nv_module_id",
    "__nv_module_id",
    "__NV_CUDA,__nv_module_id",
];

/// Embeds and registers every image.
pub fn emit(lowering: &Lowering, keys: &[Address], shadows: &[Shadow]) -> Result<(), Failed> {
    let b = &lowering.b;
    let mut constructors = Vec::new();
    let are_large = image::are_large(lowering)?;
    for (index, image) in lowering.program.images.iter().enumerate() {
        if let Some(images) = batch::of(lowering, index) {
            if images.start == index {
                constructors.push(batch::emit(lowering, images, (keys, shadows), are_large)?);
            }
        } else if image.runtime != Runtime::OpenMp && !matches!(image.source, ImageSource::Absent) {
            b.because_of(image.op);
            let names = Names::of(lowering, index);
            image::emit(lowering, index, &names, are_large)?;
            image::emit_handle(lowering, index, &names);
            let variables = Variables::emit(lowering, index..index + 1, shadows);
            let unit = Unit {
                lowering,
                index,
                image,
                vendor: lowering.vendor(index),
                names,
                variables,
            };
            unit.emit_register_globals(keys);
            if image.relocatable && unit.vendor.is_cuda() {
                unit.emit_linked_constructor()?;
            } else {
                unit.emit_constructor_and_destructor();
            }
            constructors.push(unit.names.constructor);
        }
    }
    constructors.extend(openmp::emit(lowering)?);
    if lowering.options.registration == Registration::Manual {
        return Ok(());
    }
    let only = match &constructors[..] {
        [] => return Ok(()),
        [only] => only,
        // LLVM builds `llvm.global_ctors` in quadratic time.
        all => {
            let name = "__rcir_module_ctor";
            lowering
                .glue(b.symbol(name, Binding::INTERNAL))
                .procedure(&[], |body, _| {
                    all.iter().for_each(|one| _ = body.call(one, None, &[]))
                });
            name
        }
    };
    let attributes = &[
        ("ctors", b.cx.array(&[b.cx.symbol(only)])),
        (
            "priorities",
            b.cx.array(&[b.cx.integer(32, lowering.options.priority.into())]),
        ),
        ("data", b.cx.array(&[b.zero_attribute])),
    ];
    b.append(&NewOp {
        name: "llvm.mlir.global_ctors",
        attributes,
        ..NewOp::default()
    });
    Ok(())
}

/// Starts one of an image's internal functions. llvm-offload-wrapper groups its own with the
/// other code that runs once.
pub fn startup_function<'b, 'c>(
    lowering: &'b Lowering<'_, 'c>,
    image: &Image,
    name: &'b str,
) -> Symbol<'b, 'c> {
    let is_wrapper = image.entry_table || image.runtime == Runtime::OpenMp;
    let section = if is_wrapper && lowering.b.host.format != Format::MachO {
        ".text.startup"
    } else {
        ""
    };
    let function = lowering.b.symbol(name, Binding::INTERNAL).section(section);
    if image.kernels.len() + image.variables.len() < WORTH_OPTIMIZING
        && lowering.options.style == Style::Compact
    {
        return lowering.glue(function);
    }
    // Inlined, the functions of many images would make one that is slow to compile.
    if lowering.program.images.len() > 1 {
        function.flag("no_inline")
    } else {
        function
    }
}

/// Defines the pair that registers and unregisters `image`: a constructor that hands the destructor
/// to `atexit`, or under `registration=manual` two exported functions that may be called in any order.
pub fn emit_pair<'c>(
    lowering: &Lowering<'_, 'c>,
    image: &Image,
    [constructor, destructor]: [&str; 2],
    register: impl FnOnce(&Body<'_, 'c>),
    unregister: impl FnOnce(&Body<'_, 'c>),
) {
    let b = &lowering.b;
    if lowering.options.registration != Registration::Manual {
        startup_function(lowering, image, constructor).procedure(&[], |body, _| {
            register(body);
            body.call_c_for_status("atexit", &[body.address_of(destructor)]);
        });
        startup_function(lowering, image, destructor).procedure(&[], |body, _| unregister(body));
        return;
    }
    let (exports, state) = (lowering.exports(), format!("{constructor}.done"));
    b.symbol(&state, Binding::INTERNAL).zeroed(b.types.i8);
    let is_registered = |body: &Body<'_, 'c>| body.load(b.types.i8, body.address_of(&state));
    b.symbol(&exports.register(image), lowering.export_binding(None))
        .procedure(&[], |body, _| {
            body.return_if(body.is_nonzero(is_registered(body)), || None);
            body.store(body.address_of(&state), body.int(8, 1));
            register(body);
        });
    b.symbol(&exports.unregister(image), lowering.export_binding(None))
        .procedure(&[], |body, _| {
            body.return_if(body.is_zero(is_registered(body)), || None);
            body.store(body.address_of(&state), body.int(8, 0));
            unregister(body);
        });
}

/// One CUDA or HIP image.
struct Unit<'l, 'a, 'c> {
    lowering: &'l Lowering<'a, 'c>,
    index: usize,
    image: &'l Image<'c>,
    vendor: &'static Vendor,
    names: Names,
    variables: Variables<'l, 'c>,
}

impl<'c> Unit<'_, '_, 'c> {
    /// `static void __X_register_globals(void **handle)`: the kernels, then the variables.
    fn emit_register_globals(&self, keys: &[Address]) {
        let Self {
            lowering, vendor, ..
        } = *self;
        startup_function(lowering, self.image, &self.names.register_globals).procedure(
            &[lowering.b.types.ptr],
            |body, params| {
                let registrar = Registrar {
                    body,
                    vendor,
                    handle: params[0],
                };
                if self.image.relocatable && vendor.is_cuda() {
                    // Only here does such a unit see the handle.
                    body.store(body.address_of(&self.names.handle), registrar.handle);
                }
                kernel_list::for_each(lowering, body, self.index, keys, |key, name| {
                    registrar.kernel(key, name)
                });
                let classes = self.variables.classes();
                self.variables.for_each(
                    body,
                    |_| true,
                    |record| registrar.variable(record, &classes),
                );
                body.because_of(self.image.op);
                if self.image.entry_table {
                    // libcudart 12 and later would fail to link for the other two.
                    let classes = if vendor.is_cuda() {
                        &[Class::Plain, Class::Managed][..]
                    } else {
                        &Class::ALL
                    };
                    entries::for_each(lowering, body, vendor, |record| {
                        body.if_then(body.is_zero(record.size), || {
                            registrar.kernel(record.address, record.name)
                        });
                        body.if_then(body.is_nonzero(record.size), || {
                            registrar.variable(record, classes)
                        });
                    });
                }
            },
        );
    }

    /// Calls `visit` with the records among which the managed variables are.
    fn for_each_managed(&self, body: &Body<'_, 'c>, visit: impl Fn(&Record<'c>)) {
        self.variables.for_each(
            body,
            |variable| variable.kind == VariableKind::Managed,
            &visit,
        );
        if self.image.entry_table {
            entries::for_each(self.lowering, body, self.vendor, visit);
        }
    }

    fn emit_constructor_and_destructor(&self) {
        let Self {
            lowering,
            index,
            ref names,
            ..
        } = *self;
        let is_manual = lowering.options.registration == Registration::Manual;
        let register = |body: &Body<'_, 'c>| {
            HandleSlot::new(lowering, index, body, body.address_of(&names.handle)).register(
                || body.address_of(&names.wrapper),
                |registrar| _ = body.call(&names.register_globals, None, &[registrar.handle]),
                |registrar| {
                    self.for_each_managed(body, |record| {
                        registrar.ready_managed(record, self.image.entry_table)
                    })
                },
            );
        };
        let unregister = |body: &Body<'_, 'c>| {
            let slot = HandleSlot::new(lowering, index, body, body.address_of(&names.handle));
            let registrar = slot.unregister(is_manual);
            if is_manual {
                self.for_each_managed(body, |record| registrar.forget_managed(record));
            }
        };
        emit_pair(
            lowering,
            self.image,
            [&names.constructor, &names.destructor],
            register,
            unregister,
        );
    }

    /// `__cudaRegisterLinkedBinary<id>(__cuda_register_globals, &wrapper, "<id>", nothing)`, which
    /// NVIDIA's device link defines for each id that it finds.
    fn emit_linked_constructor(&self) -> Result<(), Failed> {
        let Self {
            lowering,
            image,
            names,
            ..
        } = self;
        let (b, mut hasher) = (
            &lowering.b,
            Md5::new_with_prefix(image.unit_id.unwrap_or_default()),
        );
        if image.unit_id.is_none()
            && let Some(contents) = Contents::of(image)?
        {
            contents
                .write_to(&mut hasher)
                .or_report(image.op.location())?;
        }
        let id = format!("__nv_{}", image::short_hash(hasher));
        let [id_symbol, callback] = ["__cuda_module_id", "__cuda_linked_callback"]
            .map(|name| lowering.per_image(self.index, name));
        let id_string = b
            .symbol(&id_symbol, Binding::PRIVATE)
            .constant()
            .align(32)
            .section(b.host.pick(MODULE_ID_SECTION));
        id_string.bytes(format!("{id}\0").as_bytes());
        b.symbol(&format!("__fatbinwrap{id}"), Binding::EXTERNAL)
            .alias(image::wrapper_type(b), &names.wrapper);
        b.symbol(&callback, Binding::INTERNAL)
            .procedure(&[b.types.ptr], |_, _| {});
        startup_function(lowering, image, &names.constructor).procedure(&[], |body, _| {
            let operands = [
                &names.register_globals,
                &names.wrapper,
                &id_symbol,
                &callback,
            ]
            .map(|name| body.address_of(name));
            body.call_c(&format!("__cudaRegisterLinkedBinary{id}"), None, &operands);
        });
        Ok(())
    }
}
