//! An `rcir.fatbin` for each `gpu.binary`, with an `rcir.kernel` or `rcir.global` for all in it.

use super::{
    LAUNCH,
    binary::{Binary, Params},
    launch::{self, CONVENTIONS, Operands},
    names::Names,
};
use rcir_dialect::{Convention, Exports, Keyword, Linkage, NaturalForm, Runtime, c_type, ops};
use rcir_support::{
    Failed,
    ir::{Attribute, Cx, NewOp, Op, Place, Type, TypeLike},
};
use rustc_hash::FxHashMap;

/// What a launch needs to know of a kernel.
pub struct Declared<'c> {
    pub symbol: String,
    pub runtime: Runtime,
    pub params: Vec<Type<'c>>,
}

/// By the names of the binary and of the kernel in it.
pub type Kernels<'a, 'c> = FxHashMap<(&'a str, &'a str), Declared<'c>>;

/// A kernel that a binary lists or that a launch names.
struct Found<'a, 'c> {
    name: &'a str,
    params: Option<&'a Params<'c>>,
    first_launch: Option<Op<'c>>,
}

pub fn emit<'a, 'c>(
    module: Op<'c>,
    binaries: &'a [Binary<'c>],
    operations: &[Op<'c>],
) -> Result<Kernels<'a, 'c>, Failed> {
    let (cx, found) = (module.cx(), find(binaries, operations)?);
    let variables = binaries
        .iter()
        .flat_map(|binary| &binary.variables)
        .map(|it| it.name.as_str());
    let mut names = Names::new(
        module,
        found.iter().flatten().map(|it| it.name).chain(variables),
    );
    let mut kernels = Kernels::default();
    for (binary, found) in binaries.iter().zip(found) {
        let insert = |name, attributes: &[(&str, Attribute<'c>)]| {
            NewOp {
                name,
                attributes,
                ..NewOp::default()
            }
            .insert(Place::Before(binary.op), binary.op.location())
            .verify()
        };
        let image = names.image(binary.name);
        insert(
            ops::FATBIN,
            &[
                ("sym_name", cx.string(&image)),
                binary.runtime.attribute(cx),
                ("bytes", cx.string(&binary.image)),
            ],
        )?;
        let mut member = |name: &str| {
            let symbol = names.member(binary.name, name);
            let mut attributes = vec![
                ("sym_name", cx.string(&symbol)),
                ("fatbin", cx.symbol(&image)),
                Linkage::Internal.attribute(cx),
            ];
            attributes.extend((symbol != name).then(|| ("device_name", cx.string(name))));
            (symbol, attributes)
        };
        for kernel in found {
            let (symbol, mut attributes) = member(kernel.name);
            let params = kernel.describe(cx, &mut attributes);
            if let Some(why) = params.iter().find_map(|&ty| c_type(ty).err()) {
                let message = format_args!(
                    "cannot pass a parameter to the kernel '{}': {why}",
                    kernel.name
                );
                return Err(Failed::at(
                    kernel.first_launch.unwrap_or(binary.op).location(),
                    message,
                ));
            }
            attributes.push((
                "function_type",
                cx.type_attribute(cx.function_type(&params, &[])),
            ));
            insert(ops::KERNEL, &attributes)?;
            kernels.insert(
                (binary.name, kernel.name),
                Declared {
                    symbol,
                    runtime: binary.runtime,
                    params,
                },
            );
        }
        // A variable that C has no type for stays the device's own.
        for variable in binary.variables.iter().filter(|it| c_type(it.ty).is_ok()) {
            let (_, mut attributes) = member(&variable.name);
            attributes.extend([
                variable.kind.attribute(cx),
                ("global_type", cx.type_attribute(variable.ty)),
            ]);
            insert(ops::GLOBAL, &attributes)?;
        }
    }
    Ok(kernels)
}

/// The kernels of each binary. Those of a binary that lists none are the ones that are launched.
fn find<'a, 'c>(
    binaries: &'a [Binary<'c>],
    operations: &[Op<'c>],
) -> Result<Vec<Vec<Found<'a, 'c>>>, Failed> {
    let by_name: FxHashMap<_, usize> = binaries.iter().map(|it| it.name).zip(0..).collect();
    let (mut found, mut places) = (Vec::new(), FxHashMap::default());
    for binary in binaries {
        let listed = binary.kernels.iter().flatten();
        places.extend(
            listed
                .clone()
                .map(|it| (binary.name, it.name.as_str()))
                .zip(0..),
        );
        found.push(
            listed
                .map(|it| Found {
                    name: &it.name,
                    params: Some(&it.params),
                    first_launch: None,
                })
                .collect::<Vec<_>>(),
        );
    }
    for &op in operations.iter().filter(|op| op.name() == LAUNCH) {
        let key @ (binary, name) = launch::target(op);
        let fail = |message| Err(Failed::at(op.location(), message));
        let Some(&index) = by_name.get(binary) else {
            return fail(format!("no 'gpu.binary' is called '@{binary}'"));
        };
        if binaries[index].kernels.is_some() && !places.contains_key(&key) {
            return fail(format!("the binary '@{binary}' has no kernel '{name}'"));
        }
        let place = *places.entry(key).or_insert_with(|| {
            found[index].push(Found {
                name,
                params: None,
                first_launch: None,
            });
            found[index].len() - 1
        });
        found[index][place].first_launch.get_or_insert(op);
    }
    Ok(found)
}

impl<'c> Found<'_, 'c> {
    /// Gives the parameters, and adds what the header should know of them to `attributes`.
    fn describe(&self, cx: Cx<'c>, attributes: &mut Vec<(&str, Attribute<'c>)>) -> Vec<Type<'c>> {
        let launched = self
            .first_launch
            .map(|op| Operands::read(op).argument_types());
        let usual = |types: &[Type<'c>]| Convention::USUAL.expand(cx, types);
        let sizes = |types: &[Type<'c>]| {
            types
                .iter()
                .map(|&ty| c_type(ty).ok().map(|it| it.size()))
                .collect::<Vec<_>>()
        };
        let params = match self.params {
            Some(Params::Stated(types)) => usual(types),
            Some(Params::Inferred(types, words)) => {
                let candidates = launched
                    .iter()
                    .flat_map(|launched| CONVENTIONS.map(|it| it.expand(cx, launched)));
                candidates
                    .into_iter()
                    .find(|it| sizes(it) == sizes(types))
                    .unwrap_or_else(|| {
                        attributes.extend(
                            (!words.is_empty())
                                .then(|| (Exports::UNTYPED_PARAMETERS, cx.i32_array(words))),
                        );
                        types.clone()
                    })
            }
            None => usual(launched.as_deref().unwrap_or_default()),
        };
        let stated = match self.params {
            Some(Params::Stated(types)) => Some(types),
            _ => None,
        };
        let mut sources = stated.into_iter().chain(&launched);
        if let Some(source) =
            sources.find(|types| types.iter().any(TypeLike::is_mem_ref) && usual(types) == params)
        {
            attributes.push((
                NaturalForm::ATTRIBUTE,
                cx.type_attribute(cx.function_type(source, &[])),
            ));
        }
        params
    }
}
