//! The calls that tell the runtime of one kernel or one variable. Both styles, and the loop over
//! offload entries, come here.

use crate::{
    Host,
    builder::{Binding, Body, Comparison},
    runtime::Vendor,
};
use rcir_dialect::{Variable, VariableKind};
use rcir_support::ir::{Linkage, Value};

/// The flags of an offload entry.
pub mod flags {
    pub const CLASS: u32 = 7;
    pub const EXTERN: u32 = 8;
    pub const CONSTANT: u32 = 16;
    pub const NORMALIZED: u32 = 32;
    /// rcir's own, which LLVM's wrapper ignores: the module gives a managed variable its value.
    pub const HAS_VALUE: u32 = 1 << 30;
}

/// Which call registers a variable, numbered as in an entry's flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Plain,
    Managed,
    Surface,
    Texture,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Managed, Self::Surface, Self::Texture];

    pub fn of(variable: &Variable) -> Self {
        match variable.kind {
            VariableKind::Device | VariableKind::Constant => Self::Plain,
            VariableKind::Managed => Self::Managed,
            VariableKind::Surface => Self::Surface,
            VariableKind::Texture => Self::Texture,
        }
    }
}

/// A variable's flags, and its datum: the alignment if it is managed, else its dimensions.
pub fn describe(host: &Host, variable: &Variable) -> (u32, u32) {
    let bits = [
        (variable.kind == VariableKind::Constant, flags::CONSTANT),
        (variable.normalized, flags::NORMALIZED),
        (variable.has_value(), flags::HAS_VALUE),
    ];
    let class = Class::of(variable);
    let flags = bits
        .into_iter()
        .filter(|(is_set, _)| *is_set)
        .fold(class as u32, |all, (_, bit)| all | bit);
    (
        flags,
        if class == Class::Managed {
            host.classifier().variable_align(&variable.ty) as u32
        } else {
            variable.dimensions
        },
    )
}

/// Flags that are known now, or only when the program runs.
#[derive(Clone, Copy)]
pub enum Flags<'c> {
    Known(u32),
    Loaded(Value<'c>),
}

/// All that registering a variable takes.
pub struct Record<'c> {
    /// The shadow, or a managed variable's initial value.
    pub address: Value<'c>,
    /// The pointer to a managed variable.
    pub slot: Value<'c>,
    pub name: Value<'c>,
    pub size: Value<'c>,
    pub flags: Flags<'c>,
    pub datum: Value<'c>,
}

/// Registers with one image's handle.
#[derive(Clone, Copy)]
pub struct Registrar<'r, 'b, 'c> {
    pub body: &'r Body<'b, 'c>,
    pub vendor: &'static Vendor,
    pub handle: Value<'c>,
}

impl<'c> Registrar<'_, '_, 'c> {
    /// `__XRegisterFunction(handle, key, name, name, -1, 0, 0, 0, 0, 0)`: no limit on threads.
    pub fn kernel(&self, key: Value<'c>, name: Value<'c>) {
        let (no_limit, null) = (self.body.int(32, -1), self.body.null());
        let operands = [
            self.handle,
            key,
            name,
            name,
            no_limit,
            null,
            null,
            null,
            null,
            null,
        ];
        self.body
            .call_c_for_status(&self.vendor.reserved("RegisterFunction"), &operands);
    }

    /// 1 if the flag is set, else 0.
    fn flag(&self, record: &Record<'c>, flag: u32) -> Value<'c> {
        let body = self.body;
        match record.flags {
            Flags::Known(flags) => body.int(32, (flags & flag != 0).into()),
            Flags::Loaded(flags) => {
                let shifted = body.binary(
                    "llvm.lshr",
                    flags,
                    body.int(32, flag.trailing_zeros().into()),
                );
                body.binary("llvm.and", shifted, body.int(32, 1))
            }
        }
    }

    /// Runs `then` if the flags under `mask` equal `wanted`.
    fn if_flags(&self, record: &Record<'c>, mask: u32, wanted: u32, then: impl FnOnce()) {
        let body = self.body;
        match record.flags {
            Flags::Known(flags) if flags & mask == wanted => then(),
            Flags::Known(_) => {}
            Flags::Loaded(flags) => {
                let masked = body.binary("llvm.and", flags, body.int(32, mask.into()));
                body.if_then(
                    body.compare(Comparison::Equal, masked, body.int(32, wanted.into())),
                    then,
                );
            }
        }
    }

    /// Registers a variable whose class is among `classes`. The others' functions are not referred
    /// to, since a runtime may lack them.
    pub fn variable(&self, record: &Record<'c>, classes: &[Class]) {
        for &class in classes {
            self.if_flags(record, flags::CLASS, class as u32, || {
                self.variable_of(class, record)
            });
        }
    }

    fn variable_of(&self, class: Class, record: &Record<'c>) {
        let (
            &Record {
                address,
                slot,
                name,
                size,
                datum,
                ..
            },
            handle,
        ) = (record, self.handle);
        let is_extern = || self.flag(record, flags::EXTERN);
        let like_plain = |shadow| {
            vec![
                handle,
                shadow,
                name,
                name,
                is_extern(),
                size,
                self.flag(record, flags::CONSTANT),
                self.body.int(32, 0),
            ]
        };
        let (function, operands) = match class {
            Class::Plain => ("RegisterVar", like_plain(address)),
            Class::Managed if self.vendor.is_cuda() => ("RegisterManagedVar", like_plain(slot)),
            Class::Managed => (
                "RegisterManagedVar",
                vec![handle, slot, address, name, size, datum],
            ),
            Class::Surface => (
                "RegisterSurface",
                vec![handle, address, name, name, datum, is_extern()],
            ),
            Class::Texture => (
                "RegisterTexture",
                vec![
                    handle,
                    address,
                    name,
                    name,
                    datum,
                    self.flag(record, flags::NORMALIZED),
                    is_extern(),
                ],
            ),
        };
        self.body
            .call_c(&self.vendor.reserved(function), None, &operands);
    }

    /// CUDA gives a managed variable storage only when the module is initialised, and takes no value:
    ///
    /// ```c
    /// if (!*slot) __cudaInitModule(handle);
    /// if (*slot && has_value) memcpy(*slot, address, size);
    /// ```
    ///
    /// With `is_optional` the reference is weak, for code that cannot know whether it is needed.
    pub fn ready_managed(&self, record: &Record<'c>, is_optional: bool) {
        const INIT_MODULE: &str = "__cudaInitModule";
        let (body, types) = (self.body, self.body.types);
        if is_optional && body.is_missing(INIT_MODULE) {
            let ty = body.cx.llvm_function_type(Some(types.i8), &[types.ptr]);
            body.symbol(INIT_MODULE, Binding::plain(Linkage::ExternWeak))
                .declare_function(ty);
        }
        self.if_flags(record, flags::CLASS, Class::Managed as u32, || {
            body.if_then(body.is_zero(body.load(types.ptr, record.slot)), || {
                body.call_c(INIT_MODULE, Some(types.i8), &[self.handle]);
            });
            self.if_flags(record, flags::HAS_VALUE, flags::HAS_VALUE, || {
                let storage = body.load(types.ptr, record.slot);
                body.if_then(body.is_nonzero(storage), || {
                    body.copy(storage, record.address, record.size)
                });
            });
        });
    }

    /// `*slot = NULL`, so that a second registration initialises the module again.
    pub fn forget_managed(&self, record: &Record<'c>) {
        self.if_flags(record, flags::CLASS, Class::Managed as u32, || {
            self.body.store(record.slot, self.body.null())
        });
    }
}
