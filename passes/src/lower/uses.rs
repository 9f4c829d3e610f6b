//! The operations inside functions: launches, handles and addresses.

use super::{
    Address, Lowering, Style,
    arguments::{Frame, align_at},
    batch,
    launch::{Launch, config},
    variables::Shadow,
};
use crate::builder::{Binding, Body};
use rcir_abi::CType;
use rcir_dialect::{ImageSource, Kernel, Program, Runtime, Shape, ops, plain_type};
use rcir_support::ir::{Op, Type, TypeExt, Value, ValueLike};
use rustc_hash::FxHashMap;

/// An operation that names an image, a kernel or a variable.
pub struct Use<'c> {
    pub op: Op<'c>,
    /// The index of what it names, in that one's list of the program.
    pub target: usize,
}

pub fn collect<'c>(module: Op<'c>, program: &Program<'c>) -> Vec<Use<'c>> {
    let mut found = Vec::new();
    module.walk(&mut |op| {
        if matches!(
            op.name(),
            ops::LAUNCH | ops::KERNEL_HANDLE | ops::FATBIN_HANDLE | ops::GLOBAL_ADDRESS
        ) {
            found.push(op);
        }
        op.name() != "builtin.module"
    });
    if found.is_empty() {
        return Vec::new();
    }
    let images = program.images.iter().map(|it| it.name).zip(0..);
    let kernels = program.kernels.iter().map(|it| it.name).zip(0..);
    let variables = program.variables.iter().map(|it| it.name).zip(0..);
    let indices: FxHashMap<_, usize> = images.chain(kernels).chain(variables).collect();
    found
        .into_iter()
        .map(|op| Use {
            op,
            target: indices[ops::used_symbol(op)],
        })
        .collect()
}

pub fn lower<'c>(
    lowering: &Lowering<'_, 'c>,
    uses: &[Use<'c>],
    keys: &[Address],
    shadows: &[Shadow],
) {
    let mut helpers = FxHashMap::default();
    for &Use { op, target } in uses {
        let body = lowering.b.before(op);
        let value = match op.name() {
            ops::LAUNCH => launch(
                lowering,
                &body,
                op,
                &lowering.program.kernels[target],
                &keys[target],
                &mut helpers,
            ),
            ops::KERNEL_HANDLE => keys[target].value(&body),
            ops::GLOBAL_ADDRESS => shadows[target].address(&body),
            _ if matches!(lowering.program.images[target].source, ImageSource::Absent) => {
                body.null()
            }
            _ => body.load(body.types.ptr, batch::handle(lowering, target).value(&body)),
        };
        op.replace_with(&[value]);
    }
}

/// What decides the code of a launch helper: the runtime, whether there are clusters, and the types.
type HelperKey = (Runtime, bool, Vec<usize>);

/// A launch calls a helper that has the stack slots. In the caller they would have to be hoisted out
/// of its loops, and would then be shared by the threads of a parallel one.
fn launch<'c>(
    lowering: &Lowering<'_, 'c>,
    body: &Body<'_, 'c>,
    op: Op<'c>,
    kernel: &Kernel<'c>,
    key: &Address,
    helpers: &mut FxHashMap<HelperKey, String>,
) -> Value<'c> {
    let (launch, vendor, types) = (
        ops::Launch::read(op),
        lowering.vendor(kernel.image),
        body.types,
    );
    let mut operands = vec![key.value(body)];
    let mut offsets = vec![0, 4, 8, 12, 16, 20, config::SHARED_BYTES, config::STREAM];
    operands.extend(&launch.dimensions);
    operands.push(launch.shared_bytes.unwrap_or_else(|| body.int(64, 0)));
    operands.push(launch.stream.unwrap_or_else(|| body.null()));
    operands.extend(&launch.cluster);
    offsets.extend((0..launch.cluster.len() as u64).map(|index| config::CLUSTER + 4 * index));

    let mut params = Vec::new();
    for ((&arg, &ty), c_type) in launch
        .args
        .iter()
        .zip(&kernel.signature.types)
        .zip(&kernel.signature.params)
    {
        let plain = if matches!(c_type, CType::Opaque { .. }) {
            types.ptr
        } else {
            plain_type(body.cx, ty)
        };
        let arg = body.cast("builtin.unrealized_conversion_cast", arg, plain);
        let word = (lowering.options.style == Style::Compact)
            .then(|| as_word(body, arg, c_type))
            .flatten();
        operands.push(word.unwrap_or(arg));
        params.push(if word.is_some() {
            (
                types.i64,
                &CType::Int {
                    bits: 64,
                    signed: true,
                },
            )
        } else {
            (ty, c_type)
        });
    }

    let has_clusters = !launch.cluster.is_empty();
    let number = helpers.len();
    let helper_key = (
        vendor.runtime,
        has_clusters,
        params.iter().map(|(ty, _)| ty.key()).collect(),
    );
    let name = helpers.entry(helper_key).or_insert_with(|| {
        let name = vendor.reserved(&format!("_launch.{number}"));
        let operand_types: Vec<_> = operands.iter().map(ValueLike::r#type).collect();
        body.symbol(&name, Binding::INTERNAL)
            .flag("no_inline")
            .function(Some(types.i32), &operand_types, |body, values| {
                let (frame, (settings, args)) =
                    (Frame::new(body), values[1..].split_at(offsets.len()));
                let config = frame.slot(body.byte_array(config::SIZE), 8);
                settings
                    .iter()
                    .zip(&offsets)
                    .for_each(|(&value, &offset)| body.store(body.offset(config, offset), value));
                let addresses: Vec<_> = args
                    .iter()
                    .zip(&params)
                    .map(|(&value, &(ty, c_type))| spill(&frame, value, ty, c_type))
                    .collect();
                let launch = Launch {
                    lowering,
                    vendor,
                    key: values[0],
                    args: frame.pointer_array(&addresses),
                };
                if !has_clusters {
                    return Some(launch.as_ordinary(&frame, config));
                }
                body.store(body.offset(config, config::FLAGS), body.int(32, 0));
                launch.through_shared_code(body, Some(config))
            });
        name
    });
    body.call_for_status(name, &operands)
}

/// A small scalar as the low bytes of an `i64`, so that kernels with as many of them share a helper.
fn as_word<'c>(body: &Body<'_, 'c>, value: Value<'c>, c_type: &CType) -> Option<Value<'c>> {
    let bits = match c_type {
        CType::Pointer => return Some(body.cast("llvm.ptrtoint", value, body.types.i64)),
        CType::Bool | CType::Int { bits: ..=64, .. } => value,
        CType::Float(kind) => body.cast(
            "llvm.bitcast",
            value,
            body.cx.int_type(8 * kind.size() as u32),
        ),
        _ => return None,
    };
    Some(body.cast("llvm.zext", bits, body.types.i64))
}

fn spill<'c>(
    frame: &Frame<'_, '_, 'c>,
    value: Value<'c>,
    ty: Type<'c>,
    c_type: &CType,
) -> Value<'c> {
    if matches!(c_type, CType::Opaque { .. }) {
        return value;
    }
    // Given a slot of its exact size, LLVM may leave a struct where the caller put it, although
    // each member has a whole stack word there.
    let size = c_type.size() + u64::from(matches!(c_type, CType::Struct(_)));
    let slot = frame.slot(frame.body.byte_array(size), c_type.align());
    store(frame, (slot, c_type.align()), value, ty, c_type);
    slot
}

/// Whether LLVM stores a value of `ty` as C lays it out.
fn has_c_layout(ty: Type) -> bool {
    match Shape::of(ty) {
        Shape::Struct(members, _) => !members.is_empty() && members.into_iter().all(has_c_layout),
        Shape::Array(element, _) => has_c_layout(element),
        Shape::Aligned(..) | Shape::Opaque(..) | Shape::Vector(..) => false,
        Shape::Leaf => ty.integer_parts().is_none_or(|(bits, _)| bits != 1),
    }
}

/// Stores `value` with C's layout, member by member where LLVM's would differ.
fn store<'c>(
    frame: &Frame<'_, '_, 'c>,
    (address, align): (Value<'c>, u64),
    value: Value<'c>,
    ty: Type<'c>,
    c_type: &CType,
) {
    let body = frame.body;
    let member = |index: usize, offset: u64, ty: Type<'c>, c_type: &CType| {
        let member = body.member(value, index, plain_type(body.cx, ty));
        store(
            frame,
            (body.offset(address, offset), align_at(align, offset)),
            member,
            ty,
            c_type,
        );
    };
    match (Shape::of(ty), c_type) {
        (Shape::Aligned(inner, _), _) => {
            let inner_c_type = rcir_dialect::c_type(inner).expect("the kernel is verified");
            store(frame, (address, align), value, inner, &inner_c_type);
        }
        (Shape::Struct(members, _), CType::Struct(layout)) if !has_c_layout(ty) => {
            for (index, (ty, field)) in members.into_iter().zip(&layout.fields).enumerate() {
                member(index, field.offset, ty, &field.ty);
            }
        }
        (Shape::Array(element, count), CType::Array(c_element, _)) if !has_c_layout(ty) => {
            (0..count).for_each(|index| {
                member(index as usize, index * c_element.size(), element, c_element)
            });
        }
        _ => body.store_aligned(address, frame.in_memory(value), align),
    }
}
