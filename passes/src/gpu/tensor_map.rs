//! `nvgpu.tma.create.descriptor`. The driver encodes a tensor map, and the runtime hands out that function.

use super::{memory::Rows, memref::Unranked, site::Site};
use rcir_support::ir::Value;

/// From `cuda.h`: the size of a `CUtensorMap`, and that of each `CUtensorMapDataType`.
const SIZE: u64 = 128;
pub const ELEMENT_SIZES: [i64; 10] = [1, 2, 4, 4, 8, 8, 2, 4, 8, 2];
const ENCODE: &str = "cuTensorMapEncodeTiled";
const FIRST_DRIVER_WITH_ENCODE: i64 = 12_000;
const SYMBOL_NOT_FOUND: i64 = 500;

impl<'c> Site<'_, '_, 'c> {
    /// A tensor map in device memory. `settings` are the data type, the interleave, the swizzle, the
    /// L2 promotion and the fill, and `tile` points at an `i64` for each dimension.
    pub fn tensor_map(
        &self,
        tensor: Unranked<'c>,
        element_size: i64,
        settings: [Value<'c>; 5],
        tile: Value<'c>,
    ) -> Value<'c> {
        let operands = [
            &[
                tensor.rank,
                tensor.descriptor,
                self.int(64, element_size),
                tile,
            ][..],
            &settings,
        ]
        .concat();
        let made = self.helper(
            "tensor_map",
            Some(self.types.ptr),
            &operands,
            |site, params| {
                let (&[rank, descriptor, element_size, tile], settings) =
                    params.split_first_chunk()?;
                let (tensor, types, one) =
                    (Unranked { rank, descriptor }, site.types, site.int(64, 1));
                let narrow = |value| site.cast("llvm.trunc", value, types.i32);
                let [sizes, pitches, tile_sizes, steps] =
                    [(); 4].map(|()| site.alloca(rank, types.i64, 8));
                let (on_host, entry) = (
                    site.alloca(one, site.byte_array(SIZE), SIZE),
                    site.alloca(one, types.ptr, 8),
                );
                tensor.for_each_dimension(site, |[at, size, stride]| {
                    // The driver counts from the innermost dimension.
                    let reversed = site.binary("llvm.sub", site.binary("llvm.sub", rank, one), at);
                    site.store(site.index(sizes, types.i64, reversed), size);
                    site.store(
                        site.index(pitches, types.i64, reversed),
                        site.binary("llvm.mul", stride, element_size),
                    );
                    site.store(
                        site.index(tile_sizes, types.i32, reversed),
                        narrow(site.load(types.i64, site.index(tile, types.i64, at))),
                    );
                    site.store(site.index(steps, types.i32, reversed), site.int(32, 1));
                });

                // First, because it gives the thread the context that the driver needs.
                let size = site.int(64, SIZE as i64);
                let on_device = site.allocate(size, false);
                let (name, version) = (
                    site.calls.string(site, ENCODE.into()),
                    site.int(32, FIRST_DRIVER_WITH_ENCODE),
                );
                site.runtime(
                    "GetDriverEntryPointByVersion",
                    &[name, entry, version, site.int(64, 0), site.null()],
                );
                let encode = site.load(types.ptr, entry);
                site.check(
                    site.select(
                        site.is_zero(encode),
                        site.int(32, SYMBOL_NOT_FOUND),
                        site.int(32, 0),
                    ),
                    ENCODE,
                );
                let mut call = vec![
                    encode,
                    on_host,
                    narrow(settings[0]),
                    narrow(rank),
                    tensor.start(site, element_size),
                ];
                // It takes no pitch for the innermost dimension.
                call.extend([sizes, site.offset(pitches, 8), tile_sizes, steps]);
                call.extend(settings[1..].iter().copied().map(narrow));
                let segments = site.cx.i32_array(&[call.len() as i32, 0]);
                let attributes = [
                    ("op_bundle_sizes", site.cx.i32_array(&[])),
                    ("operandSegmentSizes", segments),
                ];
                site.check(site.op("llvm.call", types.i32, &call, &attributes), ENCODE);

                let stream = site.default_stream();
                site.copy_rows(
                    &Rows::one(on_device, size),
                    &Rows::one(on_host, size),
                    stream,
                );
                site.synchronize(stream);
                Some(on_device)
            },
        );
        made.expect("it was given a result")
    }
}
