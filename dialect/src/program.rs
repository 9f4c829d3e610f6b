//! A verified module's images, kernels and variables, as plain data.

use crate::{
    Keyword, LauncherParam, Linkage, NaturalForm, Role, Runtime, VariableKind, Visibility, c_type,
    ops, value,
};
use rcir_abi::CType;
use rcir_support::ir::{AttributeExt, Op, Type, TypeExt};
use rustc_hash::FxHashMap;
use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path, rc::Rc};

const VERIFIED: &str = "the module is verified";

/// All that a module declares, in its order.
#[derive(Default)]
pub struct Program<'c> {
    /// Each `rcir.fatbin`.
    pub images: Vec<Image<'c>>,
    /// Each `rcir.kernel`.
    pub kernels: Vec<Kernel<'c>>,
    /// Each `rcir.global`.
    pub variables: Vec<Variable<'c>>,
}

/// An `rcir.fatbin`.
pub struct Image<'c> {
    /// The operation.
    pub op: Op<'c>,
    /// Its symbol.
    pub name: &'c str,
    /// The runtime that it is for.
    pub runtime: Runtime,
    /// Where its bytes are.
    pub source: ImageSource<'c>,
    /// Whether a device link completes it.
    pub relocatable: bool,
    /// What tells it from the other units of that link.
    pub unit_id: Option<&'c [u8]>,
    /// Whether the linker's offload entries are registered with it.
    pub entry_table: bool,
    /// Its kernels, as indices into [`Program::kernels`].
    pub kernels: Vec<usize>,
    /// Its variables, as indices into [`Program::variables`].
    pub variables: Vec<usize>,
}

/// Where an image's bytes are.
#[derive(Clone, Copy)]
pub enum ImageSource<'c> {
    /// Nowhere: there is no image.
    Absent,
    /// In the module.
    Bytes(&'c [u8]),
    /// In a file.
    File {
        /// The path as written.
        path: &'c Path,
        /// What goes before the file's bytes.
        before: &'c [u8],
        /// What goes after them.
        after: &'c [u8],
    },
    /// At a symbol that the link supplies, named here or by the runtime's convention.
    External(Option<&'c str>),
}

/// An `rcir.kernel`.
pub struct Kernel<'c> {
    /// The operation.
    pub op: Op<'c>,
    /// Its symbol.
    pub name: &'c str,
    /// Its name inside the image.
    pub device_name: &'c str,
    /// Its image, as an index into [`Program::images`].
    pub image: usize,
    /// Its linkage, if not the ordinary one.
    pub linkage: Option<Linkage>,
    /// Its visibility, if stated.
    pub visibility: Option<Visibility>,
    /// Its stub's name, if stated.
    pub stub: Option<&'c str>,
    /// Its parameters, shared by all kernels that have the same.
    pub signature: Rc<Signature<'c>>,
}

/// A kernel's parameters.
pub struct Signature<'c> {
    /// As written.
    pub types: Vec<Type<'c>>,
    /// As C has them.
    pub params: Vec<CType>,
    /// How its launcher takes them, if some came from memrefs.
    pub natural: Option<NaturalForm<'c>>,
}

impl<'c> Signature<'c> {
    /// What its launcher takes after the configuration.
    pub fn launcher_params(&self) -> Vec<LauncherParam<'c>> {
        if let Some(natural) = &self.natural {
            return natural.params.clone();
        }
        let plain = |(index, (&whole, ty)): (usize, (&Type<'c>, &CType))| LauncherParam {
            index,
            whole,
            role: Role::Value,
            ty: ty.clone(),
        };
        self.types
            .iter()
            .zip(&self.params)
            .enumerate()
            .map(plain)
            .collect()
    }

    /// Whether the host's way to pass them is unknown, so that there can be no stub.
    pub fn has_opaque(&self) -> bool {
        self.params
            .iter()
            .any(|param| matches!(param, CType::Opaque { .. }))
    }
}

/// An `rcir.global`.
pub struct Variable<'c> {
    /// The operation.
    pub op: Op<'c>,
    /// Its symbol.
    pub name: &'c str,
    /// Its name inside the image.
    pub device_name: &'c str,
    /// Its image, as an index into [`Program::images`].
    pub image: usize,
    /// Its linkage, if not the ordinary one.
    pub linkage: Option<Linkage>,
    /// Its visibility, if stated.
    pub visibility: Option<Visibility>,
    /// Where it lives.
    pub kind: VariableKind,
    /// Its type as written.
    pub declared_type: Type<'c>,
    /// Its type as C has it.
    pub ty: CType,
    /// The runtime's number for a surface's or texture's shape, else 0.
    pub dimensions: u32,
    /// Whether a texture is read as normalized floats.
    pub normalized: bool,
}

impl Variable<'_> {
    /// Whether the module gives it an initial value.
    pub fn has_value(&self) -> bool {
        self.op.attribute("value").is_some()
    }

    /// The bytes of that value.
    pub fn value(&self) -> Option<Vec<u8>> {
        self.op
            .attribute("value")
            .map(|it| value::bytes(it, &self.ty).expect(VERIFIED))
    }
}

pub(crate) fn text<'c>(op: Op<'c>, attribute: &str) -> Option<&'c str> {
    op.attribute(attribute)?.text()
}

pub(crate) fn declared_type(op: Op) -> Type {
    let attribute = if op.name() == ops::KERNEL {
        "function_type"
    } else {
        "global_type"
    };
    op.attribute(attribute)
        .and_then(AttributeExt::held_type)
        .expect("ODS asks for a type")
}

impl<'c> Program<'c> {
    /// Reads the operations directly inside `module`, which must be verified.
    pub fn read(module: Op<'c>) -> Self {
        let images = Image::all(module);
        let indices: FxHashMap<_, _> = images
            .iter()
            .zip(0..)
            .map(|(image, index)| (image.name, index))
            .collect();
        let mut program = Self {
            images,
            ..Self::default()
        };
        let mut signatures = FxHashMap::default();
        for op in module
            .children()
            .filter(|op| matches!(op.name(), ops::KERNEL | ops::GLOBAL))
        {
            let name = text(op, "sym_name").expect(VERIFIED);
            let device_name = text(op, "device_name").unwrap_or(name);
            let image: usize = indices[text(op, "fatbin").expect(VERIFIED)];
            let (linkage, visibility, declared_type) =
                (Linkage::of(op), Visibility::of(op), declared_type(op));
            if op.name() == ops::KERNEL {
                let source_type = op
                    .attribute(NaturalForm::ATTRIBUTE)
                    .and_then(AttributeExt::held_type);
                let signature = signatures
                    .entry(source_type.unwrap_or(declared_type).key())
                    .or_insert_with(|| {
                        let (types, _) = declared_type.function_parts().expect(VERIFIED);
                        let params = types
                            .iter()
                            .map(|&ty| c_type(ty).expect(VERIFIED))
                            .collect();
                        let source = source_type.and_then(TypeExt::function_parts);
                        let natural = source.map(|(types, _)| NaturalForm::new(op.cx(), &types));
                        Rc::new(Signature {
                            types,
                            params,
                            natural,
                        })
                    });
                let (stub, signature) = (text(op, "stub"), Rc::clone(signature));
                program.images[image].kernels.push(program.kernels.len());
                program.kernels.push(Kernel {
                    op,
                    name,
                    device_name,
                    image,
                    linkage,
                    visibility,
                    stub,
                    signature,
                });
            } else {
                program.images[image]
                    .variables
                    .push(program.variables.len());
                program.variables.push(Variable {
                    op,
                    name,
                    device_name,
                    image,
                    linkage,
                    visibility,
                    kind: VariableKind::of(op).expect(VERIFIED),
                    declared_type,
                    ty: c_type(declared_type).expect(VERIFIED),
                    dimensions: op
                        .attribute("dimensions")
                        .and_then(AttributeExt::integer)
                        .unwrap_or(0) as u32,
                    normalized: op.attribute("normalized").is_some(),
                });
            }
        }
        program
    }
}

impl<'c> Image<'c> {
    /// Those directly inside `module`, which must be verified, without their kernels and variables.
    pub fn all(module: Op<'c>) -> Vec<Self> {
        let ops = module.children().filter(|op| op.name() == ops::FATBIN);
        ops.map(Self::read).collect()
    }

    fn read(op: Op<'c>) -> Self {
        let bytes = |name: &str| op.attribute(name).and_then(AttributeExt::bytes);
        let source = if let Some(path) = bytes("file") {
            let [before, after] = ["before", "after"].map(|name| bytes(name).unwrap_or_default());
            ImageSource::File {
                path: Path::new(OsStr::from_bytes(path)),
                before,
                after,
            }
        } else if op.attribute("external").is_some() {
            ImageSource::External(text(op, "image_symbol"))
        } else {
            bytes("bytes").map_or(ImageSource::Absent, ImageSource::Bytes)
        };
        Self {
            op,
            name: text(op, "sym_name").expect(VERIFIED),
            runtime: Runtime::of(op).expect(VERIFIED),
            source,
            relocatable: op.attribute("relocatable").is_some(),
            unit_id: bytes("unit_id"),
            entry_table: op.attribute("entry_table").is_some(),
            kernels: Vec::new(),
            variables: Vec::new(),
        }
    }
}
