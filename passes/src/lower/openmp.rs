//! OpenMP images, and the descriptor by which libomptarget takes them.

use super::{Lowering, constructors, entries, image};
use crate::{
    builder::{Binding, Body},
    runtime::Sections,
};
use rcir_dialect::{Contents, Image, ImageSource, Runtime};
use rcir_support::{Failed, OrReport, files};
use std::ops::Range;

// On Mach-O, ld64.lld drops whatever is in the segment `__LLVM`.
const SECTION: Sections = [
    ".llvm.offloading",
    ".llvm.offloading",
    "__OPENMP,__offloading",
];
const RELOCATABLE_SECTION: Sections = [
    ".llvm.offloading.relocatable",
    ".llvm.offloading.relocatable",
    "__OPENMP,__offloading_rel",
];
const IMAGES: &str = ".omp_offloading.device_images";
const DESCRIPTOR: &str = ".omp_offloading.descriptor";
const CONSTRUCTOR: &str = ".omp_offloading.descriptor_reg";
const DESTRUCTOR: &str = ".omp_offloading.descriptor_unreg";

/// What the runtime gets of an image: the payload of an OffloadBinary, or all of anything else.
fn payload(image: &Image) -> Result<Range<usize>, String> {
    let range = |bytes: &[u8]| {
        rcir_image::offload_payload(bytes).map(|found| found.unwrap_or(0..bytes.len()))
    };
    match image.source {
        ImageSource::Bytes(bytes) => {
            range(bytes).map_err(|error| format!("the image is damaged: {error}"))
        }
        ImageSource::File { path, .. } => {
            let path = files::resolve(path);
            let bytes = files::map(&path)
                .map_err(|error| format!("cannot read the image '{}': {error}", path.display()))?;
            range(&bytes)
                .map_err(|error| format!("the image '{}' is damaged: {error}", path.display()))
        }
        _ => unreachable!("the verifier asks an OpenMP image for its bytes"),
    }
}

/// ```c
/// static const __tgt_device_image images[] = {{start, end, entries, entries_end}, …};
/// static const __tgt_bin_desc descriptor = {count, images, entries, entries_end};
/// ```
///
/// Gives the constructor, if the module has such images.
pub fn emit(lowering: &Lowering) -> Result<Option<String>, Failed> {
    let (b, types) = (&lowering.b, lowering.b.types);
    let images: Vec<_> = lowering
        .program
        .images
        .iter()
        .filter(|image| image.runtime == Runtime::OpenMp)
        .collect();
    let Some(first) = images.first() else {
        return Ok(None);
    };
    let mut payloads = Vec::new();
    for (index, image) in images.iter().enumerate() {
        b.because_of(image.op);
        let name = format!(
            ".omp_offloading.device_image{}",
            if index == 0 {
                String::new()
            } else {
                format!(".{index}")
            }
        );
        let section = b.host.pick(if image.relocatable {
            RELOCATABLE_SECTION
        } else {
            SECTION
        });
        let contents =
            Contents::of(image)?.expect("the verifier asks an OpenMP image for its bytes");
        image::embed(
            lowering,
            image,
            contents,
            (&name, Binding::INTERNAL),
            (section, 8),
        )?;
        payloads.push((name, payload(image).or_report(image.op.location())?));
    }

    let row_type = b.cx.struct_type(&[types.ptr; 4], false);
    // Rows in groups have the layout of one array, and spare LLVM the quadratic folding of a long one.
    let groups: Vec<_> = payloads.chunks(payloads.len().isqrt().max(32)).collect();
    let group_type = |group: &[_]| b.cx.array_type(row_type, group.len() as u64);
    let group_types: Vec<_> = groups.iter().map(|group| group_type(group)).collect();
    let images_type = if let [only] = group_types[..] {
        only
    } else {
        b.cx.struct_type(&group_types, false)
    };
    b.symbol(IMAGES, Binding::INTERNAL)
        .constant()
        .unnamed()
        .computed(images_type, |body| {
            let [start, stop] = entries::bounds(lowering, body);
            let row = |(name, range): &(String, Range<usize>)| {
                let at = |offset: usize| body.offset(body.address_of(name), offset as u64);
                body.aggregate(row_type, [at(range.start), at(range.end), start, stop])
            };
            let groups: Vec<_> = groups
                .iter()
                .map(|group| body.aggregate(group_type(group), group.iter().map(row)))
                .collect();
            if let [only] = groups[..] {
                only
            } else {
                body.aggregate(images_type, groups)
            }
        });
    let descriptor_type =
        b.cx.struct_type(&[types.i32, types.ptr, types.ptr, types.ptr], false);
    b.symbol(DESCRIPTOR, Binding::INTERNAL)
        .constant()
        .computed(descriptor_type, |body| {
            let [start, stop] = entries::bounds(lowering, body);
            body.aggregate(
                descriptor_type,
                [
                    body.int(32, images.len() as i64),
                    body.address_of(IMAGES),
                    start,
                    stop,
                ],
            )
        });
    let call = |name: &'static str| {
        move |body: &Body| _ = body.call_c(name, None, &[body.address_of(DESCRIPTOR)])
    };
    constructors::emit_pair(
        lowering,
        first,
        [CONSTRUCTOR, DESTRUCTOR],
        call("__tgt_register_lib"),
        call("__tgt_unregister_lib"),
    );
    Ok(Some(CONSTRUCTOR.into()))
}
