//! An image's bytes in the module, the wrapper around them, and the names that go with them.

use super::{ImageSection, Lowering};
use crate::{
    Format,
    builder::{Binding, Builder},
    runtime::Sections,
};
use md5::{Digest, Md5};
use rcir_dialect::{Contents, DeferredImage, Image, ImageSource, Runtime, Visibility};
use rcir_support::{
    Failed, OrReport,
    ir::{Linkage, Type},
};

const RELOCATABLE_CUDA_SECTION: Sections = [
    "__nv_relfatbin",
    "__nv_relfatbin",
    "__NV_CUDA,__nv_relfatbin",
];

/// Seven objects of this size still fit in the 2 GiB that x86-64 code can reach across.
const MAX_IN_VENDOR_SECTION: u64 = 300_000_000;

/// The symbols of one image's registration.
pub struct Names {
    pub image: String,
    pub wrapper: String,
    pub handle: String,
    pub register_globals: String,
    pub constructor: String,
    pub destructor: String,
}

impl Names {
    /// Those of llvm-offload-wrapper for an image that registers offload entries, else clang's.
    pub fn of(lowering: &Lowering, index: usize) -> Self {
        let (image, x) = (
            &lowering.program.images[index],
            lowering.vendor(index).prefix,
        );
        let names = if image.entry_table {
            let [a, b, c, d] = ["binary_handle", "globals_reg", "fatbin_reg", "fatbin_unreg"]
                .map(|name| format!(".{x}.{name}"));
            let is_alone = lowering.program.images.len() == 1;
            let shared = |name: &str| {
                if is_alone {
                    format!(".{name}")
                } else {
                    format!(".{x}.{name}")
                }
            };
            [shared("fatbin_image"), shared("fatbin_wrapper"), a, b, c, d]
        } else {
            [
                "fatbin_str",
                "fatbin_wrapper",
                "gpubin_handle",
                "register_globals",
                "module_ctor",
                "module_dtor",
            ]
            .map(|name| lowering.per_image(index, &format!("__{x}_{name}")))
        };
        let [
            embedded,
            wrapper,
            mut handle,
            register_globals,
            constructor,
            destructor,
        ] = names;
        let unit = hip_unit_suffix(image);
        if let Some(unit) = &unit {
            handle = format!("__hip_gpubin_handle{unit}");
        }
        let image = match image.source {
            ImageSource::External(Some(symbol)) => symbol.to_owned(),
            ImageSource::External(None) => format!("__{x}_fatbin{}", unit.unwrap_or_default()),
            _ => embedded,
        };
        Self {
            image,
            wrapper,
            handle,
            register_globals,
            constructor,
            destructor,
        }
    }
}

/// Clang's short form of an id: the first 8 bytes of its MD5, as a number in hex.
pub fn short_hash(hasher: Md5) -> String {
    format!(
        "{:x}",
        u64::from_le_bytes(*hasher.finalize().first_chunk().expect("MD5 has 16 bytes"))
    )
}

/// What follows the names that HIP's device link defines for a unit of relocatable code.
fn hip_unit_suffix(image: &Image) -> Option<String> {
    let suffix = |id| format!("_{}", short_hash(Md5::new_with_prefix(id)));
    (image.relocatable && image.runtime == Runtime::Hip)
        .then(|| image.unit_id.map(suffix).unwrap_or_default())
}

/// Defines a global of `contents`, or leaves that to the writer of the output.
pub fn embed<'c>(
    lowering: &Lowering<'_, 'c>,
    image: &Image<'c>,
    contents: Contents<'c>,
    (name, binding): (&str, Binding),
    (section, align): (&str, u64),
) -> Result<(), Failed> {
    let b = &lowering.b;
    let global = |binding| {
        b.symbol(name, binding)
            .constant()
            .section(section)
            .align(align)
    };
    if lowering.options.defer_images {
        b.reserve(name, || None);
        if let Some(global) = global(Binding::EXTERNAL).declare_reserved(b.types.i8) {
            DeferredImage {
                global,
                is_private: binding.linkage == Linkage::Private,
                contents,
            }
            .attach();
        }
    } else {
        let mut bytes = Vec::new();
        contents
            .write_to(&mut bytes)
            .or_report(image.op.location())?;
        global(binding).bytes(&bytes);
    }
    Ok(())
}

/// Whether the module's images go in `.lrodata`.
pub fn are_large(lowering: &Lowering) -> Result<bool, Failed> {
    let (host, choice) = (&lowering.b.host, lowering.options.image_section);
    if choice == ImageSection::Vendor || (host.triple.arch, host.format) != ("x86_64", Format::Elf)
    {
        return Ok(false);
    }
    let mut total = 0;
    for image in &lowering.program.images {
        total += Contents::of(image)?.map_or(0, |contents| contents.size());
    }
    Ok(choice == ImageSection::Large || total > MAX_IN_VENDOR_SECTION)
}

pub fn wrapper_type<'c>(b: &Builder<'c>) -> Type<'c> {
    b.cx.struct_type(&[b.types.i32, b.types.i32, b.types.ptr, b.types.ptr], false)
}

/// ```c
/// static const char image[] = "…";
/// static const struct { int magic, version; const void *image, *unused; } wrapper = {MAGIC, 1, image, 0};
/// ```
pub fn emit(
    lowering: &Lowering,
    index: usize,
    names: &Names,
    is_large: bool,
) -> Result<(), Failed> {
    let (b, image, vendor) = (
        &lowering.b,
        &lowering.program.images[index],
        lowering.vendor(index),
    );
    let is_cuda_unit = image.relocatable && vendor.is_cuda();
    let section = if is_cuda_unit {
        b.host.pick(RELOCATABLE_CUDA_SECTION)
    } else if is_large {
        vendor.large_image_section
    } else {
        b.host.pick(vendor.image_section)
    };
    if let Some(contents) = Contents::of(image)? {
        let binding = if image.entry_table {
            Binding::INTERNAL
        } else {
            Binding::PRIVATE
        };
        embed(
            lowering,
            image,
            contents,
            (&names.image, binding),
            (section, vendor.image_align),
        )?;
    } else {
        b.symbol(&names.image, Binding::EXTERNAL)
            .constant()
            .section(section)
            .declare_global(b.types.i8);
    }

    let ty = wrapper_type(b);
    let wrapper = b
        .symbol(&names.wrapper, Binding::INTERNAL)
        .constant()
        .align(8);
    wrapper
        .section(b.host.pick(vendor.wrapper_section))
        .computed(ty, |body| {
            body.aggregate(
                ty,
                [
                    body.int(32, vendor.wrapper_magic),
                    body.int(32, 1),
                    body.address_of(&names.image),
                    body.null(),
                ],
            )
        });

    Ok(())
}

/// `static void **handle;`
pub fn emit_handle(lowering: &Lowering, index: usize, names: &Names) {
    let (b, image, types) = (
        &lowering.b,
        &lowering.program.images[index],
        lowering.b.types,
    );
    let handle = |binding| b.symbol(&names.handle, binding).align(8);
    match hip_unit_suffix(image) {
        None => handle(Binding::INTERNAL).zeroed(types.ptr),
        // All the units of a link share one image, and so one handle.
        Some(unit) if unit.is_empty() => {
            handle(Binding {
                linkage: Linkage::LinkOnceOdr,
                visibility: Visibility::Hidden,
            })
            .zeroed(types.ptr);
        }
        Some(unit) => {
            handle(Binding::HIDDEN).declare_global(types.ptr);
            let marker = format!("__hip_cuid{unit}");
            b.symbol(&marker, Binding::EXTERNAL).zeroed(types.i8);
            lowering.keep(marker);
        }
    }
}
