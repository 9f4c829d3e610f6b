//! The calls that launch a kernel, given its key and the array of its arguments.

use super::{
    DefaultStream, Lowering,
    arguments::{Entry, Frame, ir_type},
    check::FIRST_WITH_CLUSTERS,
};
use crate::{
    builder::{Binding, Body},
    runtime::Vendor,
};
use rcir_abi::{CType, Passing};
use rcir_support::ir::Value;

/// The layout of `rcir_launch_config`. Up to `CLUSTER` it is also that of `cudaLaunchConfig_t`.
pub mod config {
    pub const GRID: u64 = 0;
    pub const BLOCK: u64 = 12;
    pub const SHARED_BYTES: u64 = 24;
    pub const STREAM: u64 = 32;
    pub const CLUSTER: u64 = 40;
    pub const FLAGS: u64 = 52;
    pub const SIZE: u64 = 56;
    /// The one flag.
    pub const COOPERATIVE: i64 = 1;
}

/// Both runtimes number these alike.
const INVALID_VALUE: i64 = 1;
const NOT_SUPPORTED: i64 = 801;

/// Where a launch's geometry is. Each `dim3` is followed by at least 4 readable bytes, since some
/// hosts pass it as 16.
struct Geometry<'c> {
    grid: Value<'c>,
    block: Value<'c>,
    shared_bytes: Value<'c>,
    stream: Value<'c>,
}

impl<'c> Geometry<'c> {
    fn of_config(body: &Body<'_, 'c>, config: Value<'c>) -> Self {
        let at = |offset| body.offset(config, offset);
        Self {
            grid: at(config::GRID),
            block: at(config::BLOCK),
            shared_bytes: body.load(body.types.size, at(config::SHARED_BYTES)),
            stream: body.load(body.types.ptr, at(config::STREAM)),
        }
    }
}

fn entry_point(lowering: &Lowering, vendor: &Vendor, name: &str) -> String {
    let is_per_thread = lowering.options.default_stream == DefaultStream::PerThread;
    [
        vendor.prefix,
        name,
        if is_per_thread {
            vendor.per_thread_suffix
        } else {
            ""
        },
    ]
    .concat()
}

/// The functions that a stub calls: one pops the configuration, and one launches.
pub fn pushed_callees(lowering: &Lowering, vendor: &Vendor) -> [String; 2] {
    [
        vendor.reserved("PopCallConfiguration"),
        entry_point(lowering, vendor, "LaunchKernel"),
    ]
}

/// The name of the module's one copy of what follows the spilling of the arguments:
/// `void (key, args)` for a stub, and `int (key, args, config)` for a launcher.
pub fn shared_code(lowering: &Lowering, vendor: &'static Vendor, entry: Entry) -> String {
    let (b, is_launcher) = (&lowering.b, entry == Entry::Launcher);
    let name = format!(
        "__{}_launch_{}.{}",
        vendor.prefix,
        if is_launcher { "configured" } else { "pushed" },
        lowering.tag
    );
    if b.is_missing(&name) {
        let (result, params) = (
            is_launcher.then_some(b.types.i32),
            vec![b.types.ptr; 2 + usize::from(is_launcher)],
        );
        b.symbol(&name, Binding::INTERNAL)
            .flag("no_inline")
            .function(result, &params, |body, params| {
                let (launch, frame) = (
                    Launch {
                        lowering,
                        vendor,
                        key: params[0],
                        args: params[1],
                    },
                    Frame::new(body),
                );
                if !is_launcher {
                    launch.as_pushed(&frame);
                }
                params
                    .get(2)
                    .map(|&config| launch.as_configured(&frame, config))
            });
    }
    name
}

/// A launch of one kernel with its arguments in place.
#[derive(Clone, Copy)]
pub struct Launch<'l, 'a, 'c> {
    pub lowering: &'l Lowering<'a, 'c>,
    pub vendor: &'static Vendor,
    pub key: Value<'c>,
    pub args: Value<'c>,
}

impl<'c> Launch<'_, '_, 'c> {
    /// `XNAME(key, grid, block, args, shared_bytes, stream)`
    fn call(&self, frame: &Frame<'_, '_, 'c>, name: &str, geometry: &Geometry<'c>) -> Value<'c> {
        let body = frame.body;
        let passings =
            self.lowering
                .abi()
                .classify(&[CType::Pointer, CType::dim3(), CType::dim3()]);
        let mut operands = vec![self.key];
        for (passing, dim3) in passings[1..].iter().zip([geometry.grid, geometry.block]) {
            if let Passing::Direct(parts) = passing {
                let load = |part: &rcir_abi::Part| {
                    body.load_aligned(ir_type(body, &part.ty), body.offset(dim3, part.offset), 4)
                };
                operands.extend(parts.iter().map(load));
            } else {
                let copy = frame.slot(body.byte_array(12), 16);
                body.copy(copy, dim3, body.int(64, 12));
                operands.push(copy);
            }
        }
        operands.extend([self.args, geometry.shared_bytes, geometry.stream]);
        body.call_c_for_status(&entry_point(self.lowering, self.vendor, name), &operands)
    }

    /// ```c
    /// __XPopCallConfiguration(&grid, &block, &shared_bytes, &stream);
    /// XLaunchKernel(key, grid, block, args, shared_bytes, stream);
    /// ```
    pub fn as_pushed(&self, frame: &Frame<'_, '_, 'c>) {
        let (body, types) = (frame.body, frame.body.types);
        let dim3 = body.cx.array_type(types.i32, 4);
        let [grid, block, shared_bytes, stream] =
            [dim3, dim3, types.size, types.ptr].map(|ty| frame.slot(ty, 8));
        body.call_c_for_status(
            &pushed_callees(self.lowering, self.vendor)[0],
            &[grid, block, shared_bytes, stream],
        );
        let (shared_bytes, stream) = (
            body.load(types.size, shared_bytes),
            body.load(types.ptr, stream),
        );
        self.call(
            frame,
            "LaunchKernel",
            &Geometry {
                grid,
                block,
                shared_bytes,
                stream,
            },
        );
    }

    /// `XLaunchKernel` with the geometry in `config`, whose cluster and flags are not read.
    pub fn as_ordinary(&self, frame: &Frame<'_, '_, 'c>, config: Value<'c>) -> Value<'c> {
        self.call(
            frame,
            "LaunchKernel",
            &Geometry::of_config(frame.body, config),
        )
    }

    /// Calls [`shared_code`], which with a configuration gives the status.
    pub fn through_shared_code(
        &self,
        body: &Body<'_, 'c>,
        config: Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let name = shared_code(
            self.lowering,
            self.vendor,
            if config.is_some() {
                Entry::Launcher
            } else {
                Entry::Stub
            },
        );
        let operands: Vec<_> = [self.key, self.args].into_iter().chain(config).collect();
        body.call(&name, config.map(|_| body.types.i32), &operands)
    }

    /// ```c
    /// if (!cluster[0] && !cluster[1] && !cluster[2] && !flags) return XLaunchKernel(…);
    /// if (flags & ~COOPERATIVE) return XErrorInvalidValue;
    /// return cudaLaunchKernelExC(…) or XLaunchCooperativeKernel(…);
    /// ```
    fn as_configured(&self, frame: &Frame<'_, '_, 'c>, config: Value<'c>) -> Value<'c> {
        let body = frame.body;
        let word = |offset| body.load(body.types.i32, body.offset(config, offset));
        let or = |left, right| body.binary("llvm.or", left, right);
        let (cluster, flags) = (
            [0, 4, 8].map(|offset| word(config::CLUSTER + offset)),
            word(config::FLAGS),
        );
        let any_cluster = or(or(cluster[0], cluster[1]), cluster[2]);
        body.return_if(body.is_zero(or(any_cluster, flags)), || {
            Some(self.as_ordinary(frame, config))
        });
        let unknown_flags = body.binary("llvm.and", flags, body.int(32, !config::COOPERATIVE));
        body.return_if(body.is_nonzero(unknown_flags), || {
            Some(body.int(32, INVALID_VALUE))
        });
        if self.vendor.is_cuda() && self.lowering.options.sdk_version >= FIRST_WITH_CLUSTERS {
            return self.with_attributes(
                frame,
                config,
                cluster,
                body.is_nonzero(any_cluster),
                flags,
            );
        }
        body.return_if(body.is_nonzero(any_cluster), || {
            Some(body.int(32, NOT_SUPPORTED))
        });
        let mut geometry = Geometry::of_config(body, config);
        if !self.vendor.is_cuda() {
            // HIP declares this one size as an `unsigned`.
            geometry.shared_bytes = body.cast("llvm.trunc", geometry.shared_bytes, body.types.i32);
        }
        self.call(frame, "LaunchCooperativeKernel", &geometry)
    }

    /// `cudaLaunchKernelExC`, with those of the attributes `{cluster, cooperative}` that are asked for.
    fn with_attributes(
        &self,
        frame: &Frame<'_, '_, 'c>,
        config: Value<'c>,
        cluster: [Value<'c>; 3],
        has_cluster: Value<'c>,
        is_cooperative: Value<'c>,
    ) -> Value<'c> {
        // From `driver_types.h`: an attribute is an id, padding, and a union of 64 bytes.
        const ATTRIBUTE_SIZE: u64 = 72;
        const VALUE: u64 = 8;
        const CLUSTER_DIMENSION: i64 = 4;
        const COOPERATIVE: i64 = 2;
        const ATTRIBUTES: u64 = 40;
        const ATTRIBUTE_COUNT: u64 = 48;

        let body = frame.body;
        let first = frame.slot(body.byte_array(2 * ATTRIBUTE_SIZE), 8);
        let second = body.offset(first, ATTRIBUTE_SIZE);
        body.store(first, body.int(32, CLUSTER_DIMENSION));
        for (dimension, index) in cluster.into_iter().zip(0..) {
            body.store(body.offset(first, VALUE + 4 * index), dimension);
        }
        body.store(second, body.int(32, COOPERATIVE));
        body.store(body.offset(second, VALUE), is_cooperative);

        let extended = frame.slot(body.byte_array(config::SIZE), 8);
        body.copy(extended, config, body.int(64, config::CLUSTER as i64));
        body.store(
            body.offset(extended, ATTRIBUTES),
            body.select(has_cluster, first, second),
        );
        let count = body.binary(
            "llvm.add",
            body.cast("llvm.zext", has_cluster, body.types.i32),
            is_cooperative,
        );
        body.store(body.offset(extended, ATTRIBUTE_COUNT), count);
        body.call_c_for_status(
            &entry_point(self.lowering, self.vendor, "LaunchKernelExC"),
            &[extended, self.key, self.args],
        )
    }
}
