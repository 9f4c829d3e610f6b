//! One constructor for a run of small images, in the compact style. The gpu dialect has an image
//! for each outlined launch, and three functions for each would be most of the work.

use super::{
    Address, LowerPrepare, Lowering, Registration, Style,
    constructors::{WORTH_OPTIMIZING, emit_pair},
    handle::HandleSlot,
    image::{self, Names},
    kernel_list::{self, KernelTable},
    records::{Class, Registrar},
    tables::{advance, emit_pieces},
    variable_list::{self, Variables},
    variables::Shadow,
};
use crate::builder::{Binding, Body};
use rcir_dialect::{Image, ImageSource, Program, Runtime};
use rcir_support::Failed;
use std::ops::Range;

/// The runs of two or more images that one loop can register, in order.
pub fn find(options: &LowerPrepare, program: &Program) -> Vec<Range<usize>> {
    if (options.style, options.registration) != (Style::Compact, Registration::Constructor) {
        return Vec::new();
    }
    let is_plain = |image: &Image| {
        image.runtime != Runtime::OpenMp
            && !matches!(image.source, ImageSource::Absent)
            && !image.relocatable
            && !image.entry_table
            && image.kernels.len() + image.variables.len() < WORTH_OPTIMIZING
    };
    let mut end = 0;
    program
        .images
        .chunk_by(|a, b| a.runtime == b.runtime && is_plain(a) && is_plain(b))
        .map(|run| {
            end += run.len();
            end - run.len()..end
        })
        .filter(|run| run.len() > 1)
        .collect()
}

/// The run that `image` is in, if any.
pub fn of(lowering: &Lowering, image: usize) -> Option<Range<usize>> {
    let batches = &lowering.batches;
    let batch = batches.get(batches.partition_point(|it| it.end <= image))?;
    batch.contains(&image).then(|| batch.clone())
}

/// Where the handle of `image` is kept. A run has an array, under the name of its first image's.
pub fn handle(lowering: &Lowering, image: usize) -> Address {
    let first = of(lowering, image).map_or(image, |batch| batch.start);
    Address {
        symbol: Names::of(lowering, first).handle,
        offset: 8 * (image - first) as u64,
    }
}

/// Embeds `images`, and gives the name of the constructor:
///
/// ```c
/// for (i = 0; i != N; i++) {
///   handles[i] = __XRegisterFatBinary(wrappers[i]);
///   while (kernel != ends[i].kernel) …
///   while (variable != ends[i].variable) …
/// }
/// atexit(destructor);  // which goes backwards, as a call of atexit for each image would
/// ```
pub fn emit<'c>(
    lowering: &Lowering<'_, 'c>,
    images: Range<usize>,
    (keys, shadows): (&[Address], &[Shadow]),
    are_large: bool,
) -> Result<String, Failed> {
    let (b, first, count) = (&lowering.b, images.start, images.len() as u64);
    let (types, names) = (b.types, Names::of(lowering, first));
    let variables = Variables::emit(lowering, images.clone(), shadows);
    let width = variables
        .tables
        .as_ref()
        .map_or(0, |it| it.width() as usize);

    let (mut wrappers, mut ends, mut end) = (Vec::new(), Vec::new(), [0, 0]);
    for index in images.clone() {
        b.because_of(lowering.program.images[index].op);
        let names = Names::of(lowering, index);
        image::emit(lowering, index, &names, are_large)?;
        wrappers.push(Address::of(names.wrapper));
        end[0] += kernel_list::members(lowering, index..index + 1, keys).count();
        end[1] += variable_list::members(lowering, index..index + 1, shadows).count() * width;
        ends.extend(end.map(|it| it as u32));
    }
    let image = &lowering.program.images[first];
    b.because_of(image.op);
    let [wrapper_table, end_table] = ["_wrapper_table", "_table_ends"]
        .map(|name| lowering.per_image(first, &lowering.vendor(first).reserved(name)));
    emit_pieces(b, &wrapper_table, &wrappers);
    b.symbol(&end_table, Binding::PRIVATE)
        .constant()
        .words(&ends);
    b.symbol(&names.handle, Binding::INTERNAL)
        .align(8)
        .zeroed(b.cx.array_type(types.ptr, count));

    let slot =
        |body: &Body<'_, 'c>, index| body.index(body.address_of(&names.handle), types.ptr, index);
    let register = |body: &Body<'_, 'c>| {
        let (kernels, classes) = (
            KernelTable::emit(lowering, body, images, keys),
            variables.classes(),
        );
        let (zero, null) = (body.int(64, 0), body.null());
        let [k0, k1] = kernels.as_ref().map_or([zero, null], |it| it.start(body));
        let [v0, v1, v2] = variables
            .tables
            .as_ref()
            .map_or([zero, null, null], |it| it.start(body));
        let start = [zero, body.address_of(&wrapper_table), k0, k1, v0, v1, v2];
        body.repeat(
            start,
            body.int(64, count as i64),
            |[index, wrapper, k0, k1, v0, v1, v2]| {
                let row = body.index(body.address_of(&end_table), types.i64, index);
                let [kernel_end, variable_end] = [0, 4].map(|at| {
                    body.cast(
                        "llvm.zext",
                        body.load(types.i32, body.offset(row, at)),
                        types.i64,
                    )
                });
                let walk_variables = |visit: &dyn Fn(&_)| match &variables.tables {
                    Some(tables) => body.repeat_if_short([v0, v1, v2], variable_end, |state| {
                        tables.step(body, state, visit)
                    }),
                    None => [v0, v1, v2],
                };
                let (mut next_kernel, mut next_variable) = ([k0, k1], [v0, v1, v2]);
                let members = |registrar: Registrar<'_, '_, 'c>| {
                    if let Some(kernels) = &kernels {
                        next_kernel = body.repeat_if_short([k0, k1], kernel_end, |state| {
                            kernels.step(body, state, 1, |key, name| registrar.kernel(key, name))
                        });
                    }
                    next_variable = walk_variables(&|record| registrar.variable(record, &classes));
                };
                let ready_managed = |registrar: Registrar<'_, '_, 'c>| {
                    if classes.contains(&Class::Managed) {
                        walk_variables(&|record| registrar.ready_managed(record, false));
                    }
                };
                HandleSlot::new(lowering, first, body, slot(body, index)).register(
                    || body.load(types.ptr, wrapper),
                    members,
                    ready_managed,
                );
                let ([k0, k1], [v0, v1, v2]) = (next_kernel, next_variable);
                let done = body.binary("llvm.add", index, body.int(64, 1));
                [done, advance(body, wrapper, 1, done), k0, k1, v0, v1, v2]
            },
        );
    };
    let unregister = |body: &Body<'_, 'c>| {
        body.repeat([body.int(64, count as i64)], body.int(64, 0), |[left]| {
            let index = body.binary("llvm.sub", left, body.int(64, 1));
            HandleSlot::new(lowering, first, body, slot(body, index)).unregister(false);
            [index]
        });
    };
    emit_pair(
        lowering,
        image,
        [&names.constructor, &names.destructor],
        register,
        unregister,
    );
    Ok(names.constructor)
}
