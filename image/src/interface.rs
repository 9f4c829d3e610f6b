//! What the images of one container offer to the host, with all that is known of the types.
//!
//! A type comes from an image or from a mangled name, and is kept only if it has the size and
//! the offset that the image gives. Whatever else is opaque.

use std::collections::HashMap;

use crate::{Image, Initial, Kernel, Param, Scalar, Space, Variable, mangled};

/// An opaque value is given no more alignment than this unless its offset demands it.
const USUAL_MAX_ALIGN: u64 = 8;

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// One scalar, never [`Scalar::Bits`]; nor, for a parameter, a 64-bit [`Scalar::Integer`].
    Scalar(Scalar),
    /// A scalar parameter of 64 bits, which may be a pointer.
    Word,
    /// Several scalars.
    Array(Scalar, u64),
    /// Only a size, and an alignment that agrees with the image.
    Opaque {
        /// In bytes.
        size: u64,
        /// In bytes. It divides the size.
        align: u64,
    },
}

impl ValueType {
    /// The size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Word => 8,
            Self::Array(element, count) => element.size() * count,
            Self::Opaque { size, .. } => size,
        }
    }
}

/// A kernel that at least one image has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelInterface<'a> {
    /// Its name in the images.
    pub name: &'a str,
    /// The C++ declaration, if the name is mangled.
    pub demangled: Option<String>,
    /// Its parameters.
    pub params: Vec<ValueType>,
}

/// A variable of the program's own that at least one image has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariableInterface<'a> {
    /// Its name in the images.
    pub name: &'a str,
    /// Where it lives.
    pub space: Space,
    /// Its type.
    pub ty: ValueType,
    /// A managed variable's initial value.
    pub initial: &'a Initial,
}

/// The kernels of `images`, each once, in order of first appearance.
pub fn kernels(images: &[Image]) -> Vec<KernelInterface<'_>> {
    let all = images.iter().flat_map(|image| &image.kernels);
    let groups = group_by_name(all, |kernel| &kernel.name);
    groups.iter().map(|same| kernel_interface(same)).collect()
}

/// The variables of `images` likewise, without those that a compiler made up.
pub fn variables(images: &[Image]) -> Vec<VariableInterface<'_>> {
    let all = images.iter().flat_map(|image| &image.variables);
    let own = all.filter(|variable| !is_made_up(variable));
    let groups = group_by_name(own, |variable| &variable.name);
    groups.iter().map(|same| variable_interface(same)).collect()
}

/// String literals, statics inside functions, vtables, and the tables of device libraries.
fn is_made_up(variable: &Variable) -> bool {
    let name = &variable.name;
    let prefixes = [
        "$",
        ".",
        "_$_",
        "_ZZ",
        "_ZT",
        "_ZGV",
        "__unnamed_",
        "__const_$_",
        "__cudart_",
        "__nv_",
        "__oclc_",
        "__clang_",
        "llvm.",
        "printfFormat_",
        "assert_message_",
        "assert_file_",
        "assert_func_",
    ];
    let is_numbered_copy = name.starts_with("_Z") && name.contains('$');
    // libcu++ and Thrust define dozens of empty function objects in every unit.
    let is_empty_static =
        variable.size == 1 && name.starts_with("_ZN") && name.contains("_INTERNAL_");
    is_numbered_copy || is_empty_static || prefixes.iter().any(|prefix| name.starts_with(prefix))
}

fn group_by_name<'a, T>(
    items: impl Iterator<Item = &'a T>,
    name: impl Fn(&'a T) -> &'a String,
) -> Vec<Vec<&'a T>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(name(item)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

fn kernel_interface<'a>(same: &[&'a Kernel]) -> KernelInterface<'a> {
    let says_most = |kernel: &&&Kernel| kernel.params.iter().any(|param| param.align.is_some());
    let kernel = *same.iter().find(says_most).unwrap_or(&same[0]);
    let demangled = mangled::demangle(&kernel.name);
    let named_types = (demangled.as_deref().and_then(mangled::param_types))
        .filter(|types| types.len() == kernel.params.len());
    let mut end = 0;
    let mut params = Vec::with_capacity(kernel.params.len());
    for (index, param) in kernel.params.iter().enumerate() {
        let fits = |ty: &Scalar| {
            ty.size() == param.size && kernel.next_offset(end, ty.size()) == param.offset
        };
        let named = named_types.as_ref().and_then(|types| types[index]);
        params.push(match named.filter(fits).or(param.ty.filter(fits)) {
            Some(Scalar::Bits(64) | Scalar::Integer(64)) => ValueType::Word,
            Some(Scalar::Bits(_)) | None => ValueType::Opaque {
                size: param.size,
                align: dividing(param.size, opaque_align(kernel, param, end)),
            },
            Some(ty) => ValueType::Scalar(ty),
        });
        end = param.offset + param.size;
    }
    KernelInterface {
        name: &kernel.name,
        demangled,
        params,
    }
}

/// The stated alignment, or else one that puts `param` where it is.
fn opaque_align(kernel: &Kernel, param: &Param, end_of_previous: u64) -> u64 {
    let address = param.offset + kernel.param_base;
    let usual = dividing(address | param.size, USUAL_MAX_ALIGN);
    let mut candidates = (usual.trailing_zeros()..u32::BITS).map(|shift| 1 << shift);
    let fits = |&align: &u64| kernel.next_offset(end_of_previous, align) == param.offset;
    (param.align.or_else(|| candidates.find(fits))).unwrap_or(usual)
}

/// The largest power of two, up to `align`, that divides `size`.
fn dividing(size: u64, align: u64) -> u64 {
    1 << (size | align).trailing_zeros()
}

fn variable_interface<'a>(same: &[&'a Variable]) -> VariableInterface<'a> {
    let typed = same.iter().find(|variable| variable.ty.is_some());
    let variable = *typed.unwrap_or(&same[0]);
    let size = variable.size;
    let ty = match variable.ty {
        // A variable of 64 bits that PTX calls unsigned can be a pointer just as well.
        None | Some(Scalar::Bits(_) | Scalar::Integer(64)) => ValueType::Opaque {
            size,
            align: dividing(size, variable.align),
        },
        Some(ty) if ty.size() == size => ValueType::Scalar(ty),
        Some(ty) => ValueType::Array(ty, size / ty.size()),
    };
    let known = same.iter().find(|v| v.initial != Initial::Unknown);
    VariableInterface {
        name: &variable.name,
        space: variable.space,
        ty,
        initial: &known.unwrap_or(&variable).initial,
    }
}
