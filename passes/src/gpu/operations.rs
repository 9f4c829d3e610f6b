//! The `gpu` operations inside the host's functions.
//!
//! Each is work in some stream. One that gives no token then waits for that stream.

use super::{
    CAST, LAUNCH,
    declarations::Kernels,
    launch::{self, Operands},
    memory::Rows,
    memref::{Descriptor, Unranked, element_size},
    site::{Calls, Site},
    tokens::Tokens,
};
use crate::runtime::Vendor;
use rcir_dialect::Convention;
use rcir_support::{
    Failed, OrReport,
    ir::{self, AttributeExt, Op, TypeExt, Value, ValueExt, ValueLike},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Launch,
    Wait,
    Alloc,
    Dealloc,
    Memcpy,
    Memset,
    HostRegister,
    HostUnregister,
    SetDevice,
}

impl Kind {
    fn of(op: Op) -> Option<Self> {
        Some(match op.name() {
            LAUNCH => Self::Launch,
            "gpu.wait" => Self::Wait,
            "gpu.alloc" => Self::Alloc,
            "gpu.dealloc" => Self::Dealloc,
            "gpu.memcpy" => Self::Memcpy,
            "gpu.memset" => Self::Memset,
            "gpu.host_register" => Self::HostRegister,
            "gpu.host_unregister" => Self::HostUnregister,
            "gpu.set_default_device" => Self::SetDevice,
            _ => return None,
        })
    }
}

pub fn is_known(op: Op) -> bool {
    Kind::of(op).is_some()
}

struct Operation<'c> {
    op: Op<'c>,
    kind: Kind,
    vendor: &'static Vendor,
    dependency_count: usize,
    is_async: bool,
    /// Events for the dependencies whose stream it does not go on in.
    marks: Vec<Value<'c>>,
}

pub fn lower<'c>(
    calls: &Calls<'_, 'c>,
    ops: &[Op<'c>],
    kernels: &Kernels<'_, 'c>,
    tokens: &mut Tokens<'c>,
) -> Result<(), Failed> {
    // All marks come first, while a token still tells which operation gave it.
    let operations = ops.iter().map(|&op| Operation::prepare(calls, op, kernels));
    for operation in operations.collect::<Result<Vec<_>, _>>()? {
        let Operation { op, vendor, .. } = operation;
        let results = calls.before(op, op.location(), vendor, |site| {
            operation.lower(site, kernels, tokens)
        });
        op.replace_with(&results.or_report(op.location())?);
    }
    Ok(())
}

impl<'c> Operation<'c> {
    fn prepare(
        calls: &Calls<'_, 'c>,
        op: Op<'c>,
        kernels: &Kernels<'_, 'c>,
    ) -> Result<Self, Failed> {
        let (kind, operands) = (
            Kind::of(op).expect("only known operations are given"),
            op.operands(),
        );
        let dependency_count = match kind {
            Kind::Launch | Kind::Alloc => op
                .attribute("operandSegmentSizes")
                .and_then(AttributeExt::i32_elements)
                .map_or(0, |it| it[0] as usize),
            Kind::Wait => operands.len(),
            Kind::Memcpy | Kind::Memset => operands.len() - 2,
            _ => operands.len() - 1,
        };
        let is_async = op.result(usize::from(kind == Kind::Alloc)).is_some();
        let vendor = match kind {
            Kind::Launch => Vendor::of(kernels[&launch::target(op)].runtime),
            _ => calls.vendor(op.location())?,
        };
        if (is_async || dependency_count > 0)
            && calls.vendor(op.location())?.runtime != vendor.runtime
        {
            let message = format_args!(
                "the kernel is for '{}', but the module's tokens are not",
                vendor.runtime
            );
            return Err(Failed::at(op.location(), message));
        }
        let has_own_stream = kind == Kind::Launch && Operands::read(op).stream.is_some();
        let first_marked = match kind {
            Kind::Wait if !is_async => dependency_count,
            _ if kind == Kind::Wait || has_own_stream => 0,
            _ => dependency_count.min(1),
        };
        // Right after the token's own operation, it does not cover what others add to the stream.
        let mark = |&token: &Value<'c>| {
            let after = token
                .definition()
                .filter(|it| it.block() == op.block())
                .and_then(Op::next);
            calls.before(after.unwrap_or(op), op.location(), vendor, |site| {
                site.mark(token)
            })
        };
        let marks = operands[first_marked..dependency_count]
            .iter()
            .map(mark)
            .collect();
        Ok(Self {
            op,
            kind,
            vendor,
            dependency_count,
            is_async,
            marks,
        })
    }

    /// Gives the values for its results.
    fn lower(
        &self,
        site: &Site<'_, '_, 'c>,
        kernels: &Kernels<'_, 'c>,
        tokens: &mut Tokens<'c>,
    ) -> Result<Vec<Value<'c>>, String> {
        let (op, all) = (self.op, self.op.operands());
        let (dependencies, operands) = all.split_at(self.dependency_count);
        let launch = (self.kind == Kind::Launch).then(|| Operands::read(op));
        let own_stream = launch.as_ref().and_then(|it| it.stream);
        if own_stream.is_some_and(|it| it.r#type().pointer_space().is_none()) {
            return Err("the launch's async object must be a stream, as an '!llvm.ptr'".into());
        }
        if own_stream.is_some() && self.is_async {
            return Err("a launch with an async object cannot also give a token".into());
        }
        let inherited = own_stream
            .map(|it| site.generic(it))
            .or(dependencies.first().copied());
        let stream = match inherited {
            Some(stream) if !(self.kind == Kind::Wait && self.is_async) => stream,
            _ if self.is_async => {
                let stream = site.new_stream();
                tokens.adopt(stream, op);
                stream
            }
            _ => site.default_stream(),
        };
        self.marks
            .iter()
            .for_each(|&mark| site.wait_for(stream, mark));

        let mut results = Vec::new();
        let mut must_wait = !self.is_async && own_stream.is_none();
        match (self.kind, launch) {
            (_, Some(launch)) => site.launch(&launch, &kernels[&launch::target(op)], stream)?,
            (Kind::Memcpy, _) => copy(site, operands[0], operands[1], stream)?,
            (Kind::Memset, _) => fill(site, operands[0], operands[1], stream)?,
            (kind, _) => {
                must_wait &= kind == Kind::Alloc && !dependencies.is_empty();
                results.extend(self.at_once(site, dependencies, operands, stream)?);
            }
        }
        if must_wait {
            site.synchronize(stream);
        }
        results.extend(self.is_async.then_some(stream));
        Ok(results)
    }

    /// The operations that the host does itself, without queueing anything.
    fn at_once(
        &self,
        site: &Site<'_, '_, 'c>,
        dependencies: &[Value<'c>],
        operands: &[Value<'c>],
        stream: Value<'c>,
    ) -> Result<Option<Value<'c>>, String> {
        match self.kind {
            Kind::Alloc => {
                let (ty, is_shared) = (
                    self.op.result(0).expect("it gives a memref").r#type(),
                    self.op.attribute("hostShared").is_some(),
                );
                return site
                    .new_memref(ty, operands, |bytes| site.allocate(bytes, is_shared))
                    .map(Some);
            }
            Kind::Dealloc => {
                if !dependencies.is_empty() {
                    site.synchronize(stream);
                }
                site.runtime("Free", &[Descriptor::of(site, operands[0])?.allocated()]);
            }
            Kind::HostRegister | Kind::HostUnregister => {
                let size = site.int(64, element_size(site.cx, operands[0].r#type())?);
                site.set_registered(
                    Unranked::of(site, operands[0]),
                    size,
                    self.kind == Kind::HostRegister,
                );
            }
            Kind::SetDevice => site.runtime("SetDevice", operands),
            _ if !self.is_async => dependencies.iter().for_each(|&it| site.synchronize(it)),
            _ => {}
        }
        Ok(None)
    }
}

/// The memory of `memrefs`, which have one shape, cut into rows alike.
fn rows<'c, const N: usize>(
    site: &Site<'_, '_, 'c>,
    memrefs: [Value<'c>; N],
) -> Result<[Rows<'c>; N], String> {
    let element = site.int(64, element_size(site.cx, memrefs[0].r#type())?);
    let descriptors = memrefs
        .iter()
        .map(|&it| Descriptor::of(site, it))
        .collect::<Result<Vec<_>, _>>()?;
    let outer = descriptors
        .iter()
        .map(Descriptor::outer_rank)
        .max()
        .unwrap_or(0);
    let (sizes, times) = (descriptors[N - 1].sizes(), |a, b| {
        site.binary("llvm.mul", a, b)
    });
    let width = sizes[outer..].iter().copied().fold(element, times);
    Ok(std::array::from_fn(|index| {
        let memref = &descriptors[index];
        let pitches = memref
            .strides()
            .into_iter()
            .map(|stride| times(stride, element));
        Rows {
            start: site.index(
                memref.aligned(),
                site.types.i8,
                times(memref.offset(), element),
            ),
            width,
            dimensions: sizes
                .iter()
                .zip(pitches)
                .take(outer)
                .map(|(&count, pitch)| [count, pitch])
                .collect(),
        }
    }))
}

fn copy<'c>(
    site: &Site<'_, '_, 'c>,
    to: Value<'c>,
    from: Value<'c>,
    stream: Value<'c>,
) -> Result<(), String> {
    rows(site, [to, from]).map(|[to, from]| site.copy_rows(&to, &from, stream))
}

fn fill<'c>(
    site: &Site<'_, '_, 'c>,
    to: Value<'c>,
    value: Value<'c>,
    stream: Value<'c>,
) -> Result<(), String> {
    let ty = Convention::USUAL.lower(site.cx, value.r#type());
    let Some(bits @ 1..=64) = ty
        .integer_parts()
        .map(|(bits, _)| bits)
        .or(ir::float_bits(ty))
    else {
        return Err(format!(
            "cannot fill memory with '{}': the value must be a number of at most 64 bits",
            value.r#type()
        ));
    };
    let conversion = if ir::float_bits(ty).is_some() {
        "llvm.bitcast"
    } else {
        CAST
    };
    let pattern = site.cast(conversion, value, site.cx.int_type(bits));
    let [rows] = rows(site, [to])?;
    site.fill_rows(&rows, pattern, element_size(site.cx, to.r#type())?, stream);
    Ok(())
}
