//! Allocating, registering, copying and filling memory.

use super::{memref::Unranked, site::Site};
use crate::builder::Comparison;
use rcir_support::ir::Value;

/// Both runtimes number these alike.
const MEMCPY_DEFAULT: i64 = 4;
const MEM_ATTACH_GLOBAL: i64 = 1;

/// Contiguous rows of bytes at regular distances.
#[derive(Clone)]
pub struct Rows<'c> {
    pub start: Value<'c>,
    pub width: Value<'c>,
    /// A count and a pitch in bytes for each, the outermost first. With none there is one row.
    pub dimensions: Vec<[Value<'c>; 2]>,
}

impl<'c> Rows<'c> {
    pub fn one(start: Value<'c>, width: Value<'c>) -> Self {
        Self {
            start,
            width,
            dimensions: Vec::new(),
        }
    }

    fn as_operands(&self) -> Vec<Value<'c>> {
        [&[self.start, self.width], self.dimensions.as_flattened()].concat()
    }

    fn from_operands(values: &[Value<'c>]) -> Self {
        Self {
            start: values[0],
            width: values[1],
            dimensions: values[2..].as_chunks().0.to_vec(),
        }
    }

    /// Those at `index` in the outermost dimension.
    fn at(&self, site: &Site<'_, '_, 'c>, index: Value<'c>) -> Self {
        let start = site.index(
            self.start,
            site.types.i8,
            site.binary("llvm.mul", index, self.dimensions[0][1]),
        );
        Self {
            start,
            width: self.width,
            dimensions: self.dimensions[1..].to_vec(),
        }
    }
}

impl<'c> Site<'_, '_, 'c> {
    pub fn allocate(&self, bytes: Value<'c>, is_host_shared: bool) -> Value<'c> {
        if !is_host_shared {
            return self.make("Malloc", &[bytes]);
        }
        // This call, unlike the other, refuses a size of 0.
        let bytes = self.binary("llvm.intr.umax", bytes, self.int(64, 1));
        self.make("MallocManaged", &[bytes, self.int(32, MEM_ATTACH_GLOBAL)])
    }

    /// `XHostRegister` or `XHostUnregister` for all from the lowest element to the highest, if there is any.
    pub fn set_registered(
        &self,
        memref: Unranked<'c>,
        element_size: Value<'c>,
        is_registered: bool,
    ) {
        let job = if is_registered {
            "HostRegister"
        } else {
            "HostUnregister"
        };
        self.procedure(
            job,
            [memref.rank, memref.descriptor, element_size],
            |site, [rank, descriptor, element_size]| {
                let (memref, word, zero) = (
                    Unranked { rank, descriptor },
                    site.types.i64,
                    site.int(64, 0),
                );
                let [low, high] = [(); 2].map(|()| site.alloca(site.int(32, 1), word, 8));
                site.store(low, zero);
                site.store(high, element_size);
                memref.for_each_dimension(site, |[_, size, stride]| {
                    site.return_if(site.is_zero(size), || None);
                    let steps = site.binary("llvm.sub", size, site.int(64, 1));
                    let reach = site.binary(
                        "llvm.mul",
                        steps,
                        site.binary("llvm.mul", stride, element_size),
                    );
                    for (end, side) in [(low, "llvm.intr.smin"), (high, "llvm.intr.smax")] {
                        site.store(
                            end,
                            site.binary(
                                "llvm.add",
                                site.load(word, end),
                                site.binary(side, reach, zero),
                            ),
                        );
                    }
                });
                let [low, high] = [low, high].map(|end| site.load(word, end));
                let start = site.index(memref.start(site, element_size), site.types.i8, low);
                let operands = [start, site.binary("llvm.sub", high, low), site.int(32, 0)];
                site.runtime(job, &operands[..if is_registered { 3 } else { 1 }]);
            },
        );
    }

    /// Queues a copy in any direction between rows of one shape.
    pub fn copy_rows(&self, to: &Rows<'c>, from: &Rows<'c>, stream: Value<'c>) {
        let rank = to.dimensions.len();
        let kind = || self.int(32, MEMCPY_DEFAULT);
        match (&to.dimensions[..], &from.dimensions[..]) {
            ([], []) => {
                return self.runtime(
                    "MemcpyAsync",
                    &[to.start, from.start, to.width, kind(), stream],
                );
            }
            (&[[count, to_pitch]], &[[_, from_pitch]]) => {
                // The pitch of a single row can be anything in a memref, but not for the runtime.
                let is_single = self.compare(Comparison::Equal, count, self.int(64, 1));
                let [to_pitch, from_pitch] =
                    [to_pitch, from_pitch].map(|pitch| self.select(is_single, to.width, pitch));
                return self.runtime(
                    "Memcpy2DAsync",
                    &[
                        to.start,
                        to_pitch,
                        from.start,
                        from_pitch,
                        to.width,
                        count,
                        kind(),
                        stream,
                    ],
                );
            }
            _ => {}
        }
        let operands = [vec![stream], to.as_operands(), from.as_operands()].concat();
        self.helper(&format!("copy.{rank}"), None, &operands, |site, params| {
            let (to, from) = params[1..].split_at(params.len() / 2);
            let [to, from] = [to, from].map(Rows::from_operands);
            let [count, _] = to.dimensions[0];
            site.return_if(site.is_zero(count), || None);
            site.repeat([site.int(64, 0)], count, |[index]| {
                site.copy_rows(&to.at(site, index), &from.at(site, index), params[0]);
                [site.binary("llvm.add", index, site.int(64, 1))]
            });
            None
        });
    }

    /// Queues the writing of the integer `pattern` to each element.
    ///
    /// CUDA's runtime fills only with a byte. For any other pattern one element is written, and
    /// what is done is copied after itself until the row is full; likewise for each dimension.
    pub fn fill_rows(
        &self,
        rows: &Rows<'c>,
        pattern: Value<'c>,
        element_size: i64,
        stream: Value<'c>,
    ) {
        let operands = [
            vec![stream, self.cast("llvm.zext", pattern, self.types.i64)],
            rows.as_operands(),
        ]
        .concat();
        self.helper(
            &format!("fill.{element_size}.{}", rows.dimensions.len()),
            None,
            &operands,
            |site, params| {
                let (stream, pattern, rows) =
                    (params[0], params[1], Rows::from_operands(&params[2..]));
                let Some(&[count, pitch]) = rows.dimensions.first() else {
                    site.fill_row(&rows, pattern, element_size, stream);
                    return None;
                };
                site.return_if(site.is_zero(count), || None);
                let first = rows.at(site, site.int(64, 0));
                site.fill_rows(&first, pattern, element_size, stream);
                site.by_doubling(site.int(64, 1), count, |done, more| {
                    let dimensions = [&[[more, pitch]], &first.dimensions[..]].concat();
                    let from = Rows {
                        dimensions,
                        ..first
                    };
                    site.copy_rows(
                        &Rows {
                            start: rows.at(site, done).start,
                            ..from.clone()
                        },
                        &from,
                        stream,
                    );
                });
                None
            },
        );
    }

    fn fill_row(&self, row: &Rows<'c>, pattern: Value<'c>, element_size: i64, stream: Value<'c>) {
        let byte = |index: i64| {
            self.binary(
                "llvm.and",
                self.binary("llvm.lshr", pattern, self.int(64, 8 * index)),
                self.int(64, 0xff),
            )
        };
        let set = |index: i64, bytes| {
            let value = self.cast("llvm.trunc", byte(index), self.types.i32);
            self.runtime(
                "MemsetAsync",
                &[self.offset(row.start, index as u64), value, bytes, stream],
            );
        };
        self.return_if(self.is_zero(row.width), || None);
        let repeated = self.binary(
            "llvm.mul",
            byte(0),
            self.int(64, 0x0101_0101_0101_0101 >> (64 - 8 * element_size)),
        );
        self.return_if(self.compare(Comparison::Equal, pattern, repeated), || {
            set(0, row.width);
            None
        });
        (0..element_size).for_each(|index| set(index, self.int(64, 1)));
        self.by_doubling(self.int(64, element_size), row.width, |done, more| {
            let to = Rows::one(self.index(row.start, self.types.i8, done), more);
            self.copy_rows(&to, &Rows::one(row.start, more), stream);
        });
    }

    /// `for (; done != total; done += more) { more = min(done, total - done); extend(done, more); }`
    fn by_doubling(
        &self,
        done: Value<'c>,
        total: Value<'c>,
        extend: impl FnOnce(Value<'c>, Value<'c>),
    ) {
        self.if_then(self.compare(Comparison::NotEqual, done, total), || {
            self.repeat([done], total, |[done]| {
                let more =
                    self.binary("llvm.intr.umin", done, self.binary("llvm.sub", total, done));
                extend(done, more);
                [self.binary("llvm.add", done, more)]
            });
        });
    }
}
