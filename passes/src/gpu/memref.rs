//! Memrefs as upstream's descriptors. They are reached through casts, which disappear when the
//! host code is lowered.

use super::{CAST, site::Site};
use crate::builder::Body;
use rcir_dialect::{Convention, c_type, plain_type};
use rcir_support::ir::{self, Cx, Memref, Type, TypeExt, TypeLike, Value, ValueLike};

/// The bytes from one element of a memref of type `ty` to the next.
pub fn element_size<'c>(cx: Cx<'c>, ty: Type<'c>) -> Result<i64, String> {
    let element = ir::element_type(ty).expect("ODS asks for a memref");
    let lowered = Convention::USUAL.lower(cx, element);
    let whole_bytes = |ty: Type| {
        ty.integer_parts()
            .map(|(bits, _)| bits)
            .or(ir::float_bits(ty))
            .map(|bits| u64::from(bits.div_ceil(8)))
    };
    let scalars = match lowered.vector_parts() {
        Some((scalar, count)) => whole_bytes(scalar)
            .filter(|_| scalar.integer_parts().is_none_or(|(bits, _)| bits % 8 == 0))
            .map(|it| it * count),
        None => whole_bytes(lowered),
    };
    let size = scalars
        .map(u64::next_power_of_two)
        .or_else(|| c_type(plain_type(cx, lowered)).ok().map(|it| it.size()));
    size.map(|it| it as i64)
        .ok_or_else(|| format!("the size of an element of type '{element}' is unknown"))
}

/// `struct { T *allocated, *aligned; int64_t offset, sizes[rank], strides[rank]; }`
pub struct Descriptor<'s, 'b, 'c> {
    body: &'s Body<'b, 'c>,
    pub memref: Memref<'c>,
    pointer: Type<'c>,
    value: Value<'c>,
}

/// The memref `ty`, the type of its pointers, and that of its descriptor.
fn describe<'c>(cx: Cx<'c>, ty: Type<'c>) -> Result<(Memref<'c>, Type<'c>, Type<'c>), String> {
    let memref = Memref::of(ty).ok_or_else(|| format!("the layout of '{ty}' has no strides"))?;
    let pointer = cx.pointer_type_in(
        memref
            .space
            .ok_or_else(|| format!("the memory space of '{ty}' has no number"))?,
    );
    let (word, rank) = (cx.int_type(64), memref.sizes.len() as u64);
    let members = [
        pointer,
        pointer,
        word,
        cx.array_type(word, rank),
        cx.array_type(word, rank),
    ];
    Ok((
        memref,
        pointer,
        cx.struct_type(&members[..if rank == 0 { 3 } else { 5 }], false),
    ))
}

impl<'s, 'b, 'c> Descriptor<'s, 'b, 'c> {
    pub fn of(body: &'s Body<'b, 'c>, value: Value<'c>) -> Result<Self, String> {
        let (memref, pointer, ty) = describe(body.cx, value.r#type())?;
        Ok(Self {
            body,
            memref,
            pointer,
            value: body.cast(CAST, value, ty),
        })
    }

    fn pointer(&self, index: usize) -> Value<'c> {
        self.body.cast(
            "llvm.addrspacecast",
            self.body.member(self.value, index, self.pointer),
            self.body.types.ptr,
        )
    }

    fn number(&self, known: Option<i64>, position: &[i64]) -> Value<'c> {
        let body = self.body;
        let stored = || {
            body.op(
                "llvm.extractvalue",
                body.types.i64,
                &[self.value],
                &[("position", body.cx.i64_array(position))],
            )
        };
        known.map_or_else(stored, |it| body.int(64, it))
    }

    pub fn allocated(&self) -> Value<'c> {
        self.pointer(0)
    }

    pub fn aligned(&self) -> Value<'c> {
        self.pointer(1)
    }

    pub fn offset(&self) -> Value<'c> {
        self.number(self.memref.offset, &[2])
    }

    pub fn sizes(&self) -> Vec<Value<'c>> {
        self.memref
            .sizes
            .iter()
            .zip(0..)
            .map(|(&size, at)| self.number(size, &[3, at]))
            .collect()
    }

    pub fn strides(&self) -> Vec<Value<'c>> {
        self.memref
            .strides
            .iter()
            .zip(0..)
            .map(|(&stride, at)| self.number(stride, &[4, at]))
            .collect()
    }

    /// How many of the outer dimensions are left once those that are surely contiguous are one row.
    pub fn outer_rank(&self) -> usize {
        let Memref {
            sizes,
            strides,
            is_packed,
            ..
        } = &self.memref;
        let (mut rank, mut row) = (sizes.len(), Some(1i64));
        while rank > 0
            && (*is_packed
                || sizes[rank - 1] == Some(1)
                || row.is_some() && strides[rank - 1] == row)
        {
            rank -= 1;
            row = row
                .zip(sizes[rank])
                .and_then(|(row, size)| row.checked_mul(size));
        }
        rank
    }
}

/// An unranked memref: its rank, and the address of its descriptor.
#[derive(Clone, Copy)]
pub struct Unranked<'c> {
    pub rank: Value<'c>,
    pub descriptor: Value<'c>,
}

impl<'c> Unranked<'c> {
    pub fn of(body: &Body<'_, 'c>, value: Value<'c>) -> Self {
        let types = body.types;
        let pair = body.cast(
            CAST,
            value,
            body.cx.struct_type(&[types.i64, types.ptr], false),
        );
        Self {
            rank: body.member(pair, 0, types.i64),
            descriptor: body.member(pair, 1, types.ptr),
        }
    }

    /// The address of the first element.
    pub fn start(self, body: &Body<'_, 'c>, element_size: Value<'c>) -> Value<'c> {
        let field = |ty, offset| body.load(ty, body.offset(self.descriptor, offset));
        let offset = body.binary("llvm.mul", field(body.types.i64, 16), element_size);
        body.index(field(body.types.ptr, 8), body.types.i8, offset)
    }

    /// Runs `visit` on the number, the size and the stride of each dimension.
    pub fn for_each_dimension(self, body: &Body<'_, 'c>, visit: impl FnOnce([Value<'c>; 3])) {
        let word = body.types.i64;
        body.if_then(body.is_nonzero(self.rank), || {
            body.repeat([body.int(64, 0)], self.rank, |[at]| {
                let size = body.index(body.offset(self.descriptor, 24), word, at);
                visit([
                    at,
                    body.load(word, size),
                    body.load(word, body.index(size, word, self.rank)),
                ]);
                [body.binary("llvm.add", at, body.int(64, 1))]
            });
        });
    }
}

impl<'c> Site<'_, '_, 'c> {
    /// An `index` or an `i64` as the latter.
    pub fn word(&self, value: Value<'c>) -> Value<'c> {
        if value.r#type().is_index() {
            self.cast(CAST, value, self.types.i64)
        } else {
            value
        }
    }

    /// A pointer without its address space.
    pub fn generic(&self, pointer: Value<'c>) -> Value<'c> {
        self.cast("llvm.addrspacecast", pointer, self.types.ptr)
    }

    /// A memref of type `ty` over what `allocate` gives for its size in bytes.
    pub fn new_memref(
        &self,
        ty: Type<'c>,
        dynamic_sizes: &[Value<'c>],
        allocate: impl FnOnce(Value<'c>) -> Value<'c>,
    ) -> Result<Value<'c>, String> {
        let (memref, pointer, descriptor) = describe(self.cx, ty)?;
        if !memref.is_packed {
            return Err(format!(
                "cannot allocate '{ty}', whose layout is not the default"
            ));
        }
        let mut dynamic_sizes = dynamic_sizes.iter();
        let mut dynamic = || {
            self.word(
                *dynamic_sizes
                    .next()
                    .expect("there is an operand for each '?'"),
            )
        };
        let sizes: Vec<_> = memref
            .sizes
            .iter()
            .map(|size| size.map_or_else(&mut dynamic, |it| self.int(64, it)))
            .collect();
        let (mut count, mut strides) = (self.int(64, 1), sizes.clone());
        for (stride, &size) in strides.iter_mut().zip(&sizes).rev() {
            *stride = count;
            count = self.binary("llvm.mul", count, size);
        }
        let bytes = self.binary("llvm.mul", count, self.int(64, element_size(self.cx, ty)?));
        let start = self.cast("llvm.addrspacecast", allocate(bytes), pointer);
        let array = self.cx.array_type(self.types.i64, sizes.len() as u64);
        let lists = [sizes, strides]
            .into_iter()
            .filter(|it| !it.is_empty())
            .map(|it| self.aggregate(array, it));
        let members: Vec<_> = [start, start, self.int(64, 0)]
            .into_iter()
            .chain(lists)
            .collect();
        Ok(self.cast(CAST, self.aggregate(descriptor, members), ty))
    }
}
