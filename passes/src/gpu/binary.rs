//! What a `gpu.binary` holds: one image for one runtime, and what is known of its contents.

use crate::images::type_text;
use rcir_dialect::{Runtime, VariableKind, c_type};
use rcir_image::{Compression, Format, Space, interface};
use rcir_support::{
    Failed, OrReport,
    ir::{self, Attribute, AttributeExt, Cx, GpuObject, Op, Type, entries},
};
use rustc_hash::FxHashMap;

pub struct Binary<'c> {
    pub op: Op<'c>,
    pub name: &'c str,
    pub runtime: Runtime,
    /// A fatbin or a bundle, or else the bytes of an object that rcir cannot read.
    pub image: Vec<u8>,
    /// `None` if nothing lists them.
    pub kernels: Option<Vec<Kernel<'c>>>,
    pub variables: Vec<Variable<'c>>,
}

pub struct Kernel<'c> {
    pub name: String,
    pub params: Params<'c>,
}

pub enum Params<'c> {
    /// As the function had them.
    Stated(Vec<Type<'c>>),
    /// As the image has them, which is exact only in the sizes. The numbers are those of the
    /// parameters that may be integers.
    Inferred(Vec<Type<'c>>, Vec<i32>),
}

pub struct Variable<'c> {
    pub name: String,
    pub kind: VariableKind,
    pub ty: Type<'c>,
}

impl<'c> Binary<'c> {
    pub fn read(op: Op<'c>) -> Result<Self, Failed> {
        let name = op
            .attribute("sym_name")
            .and_then(AttributeExt::text)
            .unwrap_or_default();
        Self::describe(op, name)
            .map_err(|why| format!("cannot use the binary '@{name}': {why}"))
            .or_report(op.location())
    }

    fn describe(op: Op<'c>, name: &'c str) -> Result<Self, String> {
        let (runtime, objects) = selected(op)?;
        let image = join(runtime, &objects)?;
        let mut binary = Self {
            op,
            name,
            runtime,
            image,
            kernels: None,
            variables: Vec::new(),
        };
        if let Some(kernels) = op.attribute("rcir.kernels") {
            let kernels = entries(kernels)
                .into_iter()
                .map(|(name, ty)| stated_kernel(name, ty, None));
            binary.kernels = Some(
                kernels
                    .collect::<Option<_>>()
                    .ok_or("'rcir.kernels' must map names to function types")?,
            );
            let variables = op
                .attribute("rcir.globals")
                .into_iter()
                .flat_map(entries)
                .map(stated_variable);
            binary.variables = variables
                .collect::<Option<_>>()
                .ok_or("'rcir.globals' must map names to a type and a memory space")?;
            return Ok(binary);
        }
        if rcir_image::identify(&binary.image).is_some() {
            binary.read_image()?;
        }
        if let Some(table) = objects.iter().find_map(|object| object.kernels) {
            binary.kernels = ir::children(table)
                .into_iter()
                .map(kernel_in_table)
                .collect::<Option<_>>()
                .or(binary.kernels);
        }
        Ok(binary)
    }

    fn read_image(&mut self) -> Result<(), String> {
        let images = rcir_image::read(&self.image).map_err(|error| error.to_string())?;
        if !images.iter().any(|image| image.kind.is_readable()) {
            return Ok(());
        }
        let cx: Cx<'c> = self.op.cx();
        let parse = |text: &str| cx.parse_attribute(text)?.held_type();
        let mut types = FxHashMap::default();
        let mut convert = |ty| {
            *types
                .entry(type_text(ty))
                .or_insert_with_key(|text| parse(text).expect("an import writes a type"))
        };
        let kernels = interface::kernels(&images).into_iter().map(|kernel| {
            let words = kernel
                .params
                .iter()
                .zip(0..)
                .filter(|(ty, _)| **ty == interface::ValueType::Word);
            let words = words.map(|(_, index)| index).collect();
            Kernel {
                name: kernel.name.into(),
                params: Params::Inferred(
                    kernel.params.into_iter().map(&mut convert).collect(),
                    words,
                ),
            }
        });
        self.kernels = Some(kernels.collect());
        for variable in interface::variables(&images) {
            let kind = match variable.space {
                Space::Device => VariableKind::Device,
                Space::Constant => VariableKind::Constant,
                // No operation of upstream's makes one.
                Space::Managed | Space::Texture | Space::Surface => continue,
            };
            let ty = convert(variable.ty);
            if c_type(ty).is_ok_and(|it| it.size() > 0) {
                self.variables.push(Variable {
                    name: variable.name.into(),
                    kind,
                    ty,
                });
            }
        }
        Ok(())
    }
}

fn runtime_of(object: &GpuObject) -> Option<Runtime> {
    let target = object.target.to_string();
    let known = [
        ("#nvvm.target", Runtime::Cuda),
        ("#rocdl.target", Runtime::Hip),
    ];
    known
        .into_iter()
        .find(|(start, _)| target.starts_with(start))
        .map(|(_, runtime)| runtime)
}

/// The object that `#gpu.select_object` names, or else all that are for the first one's runtime.
fn selected(op: Op<'_>) -> Result<(Runtime, Vec<GpuObject<'_>>), String> {
    let objects = op
        .attribute("objects")
        .and_then(AttributeExt::elements)
        .unwrap_or_default();
    let mut objects: Vec<_> = objects.into_iter().filter_map(GpuObject::of).collect();
    if let Some(choice) = op
        .attribute("offloadingHandler")
        .and_then(|it| ir::children(it).pop())
    {
        let is_chosen = |(index, object): &(i64, GpuObject)| {
            choice.integer() == Some(*index) || choice == object.target
        };
        objects = (0..)
            .zip(objects)
            .filter(is_chosen)
            .last()
            .map(|(_, object)| object)
            .into_iter()
            .collect();
    }
    let first = objects
        .first()
        .ok_or("it does not have the object that '#gpu.select_object' asks for")?;
    let runtime = runtime_of(first)
        .ok_or_else(|| format!("neither CUDA nor HIP loads code for {}", first.target))?;
    objects.retain(|object| runtime_of(object) == Some(runtime));
    Ok((runtime, objects))
}

fn join(runtime: Runtime, objects: &[GpuObject]) -> Result<Vec<u8>, String> {
    let parts: Vec<_> = objects.iter().map(|object| object.bytes).collect();
    for object in objects {
        let is_amd_text = runtime == Runtime::Hip && object.is_assembly;
        if is_amd_text || rcir_image::identify(object.bytes) == Some(Format::Bitcode) {
            return Err(format!(
                "the '{runtime}' runtime cannot load an object in this format; use 'format=bin'"
            ));
        }
    }
    let is_bare = matches!(
        rcir_image::identify(parts[0]),
        Some(Format::Cubin | Format::Ptx | Format::CodeObject)
    );
    match runtime {
        _ if parts.len() == 1 && !is_bare => Ok(parts[0].to_vec()),
        Runtime::Hip => rcir_image::write_bundle(&parts, Compression::None),
        _ => rcir_image::write_fatbin(&parts, Compression::None),
    }
    .map_err(|error| error.to_string())
}

/// `attributes` has a dictionary for each parameter. A `byval` pointer stands for what it points at.
fn stated_kernel<'c>(
    name: &str,
    ty: Attribute<'c>,
    attributes: Option<Vec<Attribute<'c>>>,
) -> Option<Kernel<'c>> {
    let [mut types, _] = ir::signature(ty.held_type()?)?;
    for (ty, attributes) in types.iter_mut().zip(attributes.unwrap_or_default()) {
        let pointee = entries(attributes)
            .into_iter()
            .find(|(name, _)| matches!(*name, "llvm.byval" | "llvm.byref"));
        *ty = pointee.and_then(|(_, ty)| ty.held_type()).unwrap_or(*ty);
    }
    Some(Kernel {
        name: name.into(),
        params: Params::Stated(types),
    })
}

fn kernel_in_table(metadata: Attribute<'_>) -> Option<Kernel<'_>> {
    let parts = ir::children(metadata);
    stated_kernel(
        parts.first()?.text()?,
        *parts.get(1)?,
        parts.get(2).and_then(|it| it.elements()),
    )
}

fn stated_variable<'c>((name, description): (&str, Attribute<'c>)) -> Option<Variable<'c>> {
    let [ty, space] = description.elements()?.try_into().ok()?;
    let kind = if space.text()? == "constant" {
        VariableKind::Constant
    } else {
        VariableKind::Device
    };
    Some(Variable {
        name: name.into(),
        kind,
        ty: ty.held_type()?,
    })
}
