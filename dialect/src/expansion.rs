//! How the parameters of a `gpu.func` reach a kernel, and the natural form in which a launcher
//! takes its memrefs.

use crate::{Exports, c_type};
use rcir_abi::CType;
use rcir_support::ir::{self, Cx, Memref, Type, TypeExt, TypeLike};

/// The options of upstream's lowering that change a kernel's parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Convention {
    /// Whether a memref is only its aligned pointer.
    pub bare_pointers: bool,
    /// The width of `index`.
    pub index_bits: u32,
}

impl Convention {
    /// Upstream's default, and what `rcir build` uses.
    pub const USUAL: Self = Self {
        bare_pointers: false,
        index_bits: 64,
    };

    /// The type that upstream gives a value of `ty`, which is no memref. Integers keep their sign.
    pub fn lower<'c>(self, cx: Cx<'c>, ty: Type<'c>) -> Type<'c> {
        if ty.is_index() {
            return cx.int_type(self.index_bits);
        }
        if let Some(bits @ ..=8) = ir::float_bits(ty) {
            return cx.int_type(bits);
        }
        if let Some((element, count)) = ty.vector_parts() {
            return cx.vector_type(self.lower(cx, element), count);
        }
        match ir::element_type(ty) {
            Some(part) if !ty.is_shaped() => cx.struct_type(&[self.lower(cx, part); 2], false),
            _ => ty,
        }
    }

    /// The kernel's parameters for `types`.
    pub fn expand<'c>(self, cx: Cx<'c>, types: &[Type<'c>]) -> Vec<Type<'c>> {
        let (pointer, index) = (cx.pointer_type(), cx.int_type(self.index_bits));
        let mut params = Vec::with_capacity(types.len());
        for &ty in types {
            match Memref::of(ty) {
                Some(_) if self.bare_pointers => params.push(pointer),
                Some(memref) => {
                    params.extend([pointer; 2]);
                    params.extend(vec![index; 1 + 2 * memref.sizes.len()]);
                }
                None if ty.pointer_space().is_some() => params.push(pointer),
                None => params.push(self.lower(cx, ty)),
            }
        }
        params
    }
}

/// What a launcher's parameter is to the `gpu.func`'s.
#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// All of it.
    Value,
    /// A memref's pointer, with the type of the elements if C has a scalar for them.
    Data(Option<CType>),
    /// A memref's dynamic offset.
    Offset,
    /// A memref's dynamic size in this dimension.
    Size(usize),
    /// A memref's dynamic stride in this dimension.
    Stride(usize),
}

/// A launcher's parameter, after the configuration.
#[derive(Clone)]
pub struct LauncherParam<'c> {
    /// The number of the parameter that it is, or is a part of.
    pub index: usize,
    /// That parameter's type as written.
    pub whole: Type<'c>,
    /// The part that it is.
    pub role: Role,
    /// Its own type, before [`Exports::parameter`].
    pub ty: CType,
}

/// Where a launcher finds one of the kernel's parameters. Numbers are those of its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    /// It is given.
    Given(usize),
    /// It is an `i64`: a constant times all of these.
    Product(i64, Vec<usize>),
}

/// The parameters of a launcher that takes each memref as its pointer and its `?`s.
pub struct NaturalForm<'c> {
    /// The launcher's.
    pub params: Vec<LauncherParam<'c>>,
    /// One for each of the kernel's.
    pub origins: Vec<Origin>,
}

impl<'c> NaturalForm<'c> {
    /// On an `rcir.kernel`: the function type that its own is the expansion of.
    pub const ATTRIBUTE: &'static str = "rcir.source_type";

    /// The form for `types`, whose expansion is that of a verified kernel.
    pub(crate) fn new(cx: Cx<'c>, types: &[Type<'c>]) -> Self {
        const INDEX: CType = CType::Int {
            bits: 64,
            signed: true,
        };
        let in_c = |ty| c_type(Convention::USUAL.lower(cx, ty));
        let (mut params, mut origins) = (Vec::new(), Vec::new());
        for (index, &whole) in types.iter().enumerate() {
            let mut take = |role, ty| {
                params.push(LauncherParam {
                    index,
                    whole,
                    role,
                    ty,
                });
                Origin::Given(params.len() - 1)
            };
            let Some(memref) = Memref::of(whole) else {
                origins.push(take(
                    Role::Value,
                    in_c(whole).expect("the kernel is verified"),
                ));
                continue;
            };
            let element = in_c(memref.element).ok().map(|it| Exports::portable(&it));
            let is_scalar =
                |it: &CType| matches!(it, CType::Bool | CType::Int { .. } | CType::Float(_));
            let data = take(Role::Data(element.filter(is_scalar)), CType::Pointer);
            let mut number = |known: Option<i64>, role| {
                known.map_or_else(|| take(role, INDEX), |it| Origin::Product(it, Vec::new()))
            };
            origins.extend([data.clone(), data, number(memref.offset, Role::Offset)]);
            let sizes = memref.sizes.iter().enumerate();
            let sizes: Vec<_> = sizes
                .map(|(at, &size)| number(size, Role::Size(at)))
                .collect();
            origins.extend_from_slice(&sizes);
            origins.extend(memref.strides.iter().enumerate().map(|(at, &stride)| {
                match memref.is_packed {
                    true => product(&sizes[at + 1..]),
                    false => number(stride, Role::Stride(at)),
                }
            }));
        }
        Self { params, origins }
    }
}

fn product(sizes: &[Origin]) -> Origin {
    let (mut constant, mut given) = (1i64, Vec::new());
    for size in sizes {
        match size {
            Origin::Given(index) => given.push(*index),
            Origin::Product(known, _) => constant = constant.wrapping_mul(*known),
        }
    }
    Origin::Product(constant, given)
}
