//! Calls of the runtime whose failure stops the program, with the place of the operation behind them.
//!
//! What goes into the user's function is straight-line code, which any region can hold. Branches
//! and stack slots are in helper functions, which take the place as their first parameter.

use crate::{
    DefaultStream, Format,
    builder::{Binding, Body, Builder},
    runtime::Vendor,
};
use rcir_support::{
    Failed,
    ir::{self, AttributeExt, Location, NewOp, Op, Type, Value, ValueLike},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cell::RefCell, ops::Deref};

/// All that the code needs of the C library.
pub const LIBC: [&str; 6] = [
    "exit",
    "fflush",
    "fputs",
    "stderr",
    "__stderrp",
    "__acrt_iob_func",
];

/// What all the sites of a module share.
pub struct Calls<'b, 'c> {
    pub b: &'b Builder<'c>,
    /// The runtime for memory and streams, if it is known.
    pub vendor: Option<&'static Vendor>,
    pub default_stream: DefaultStream,
    /// The module's own `func.func`s, which `llvm.call` cannot reach.
    functions: FxHashSet<&'c str>,
    strings: RefCell<FxHashMap<String, String>>,
}

impl<'b, 'c> Calls<'b, 'c> {
    pub fn new(
        b: &'b Builder<'c>,
        module: Op<'c>,
        vendor: Option<&'static Vendor>,
        default_stream: DefaultStream,
    ) -> Self {
        let functions = module.children().filter(|op| op.name() == "func.func");
        let functions = functions
            .filter_map(|op| op.attribute("sym_name")?.text())
            .collect();
        Self {
            b,
            vendor,
            default_stream,
            functions,
            strings: RefCell::default(),
        }
    }

    /// The runtime for memory and streams, which the operation at `cause` needs.
    pub fn vendor(&self, cause: Location) -> Result<&'static Vendor, Failed> {
        let message = "the module's images do not tell whether this is for CUDA or HIP; \
                       give 'rcir build' an --arch, or --gpu-to-rcir the option 'runtime'";
        self.vendor.ok_or_else(|| Failed::at(cause, message))
    }

    /// Runs `build` in front of `next`, on behalf of the operation at `cause`.
    pub fn before<T>(
        &self,
        next: Op<'c>,
        cause: Location<'c>,
        vendor: &'static Vendor,
        build: impl FnOnce(&Site<'_, '_, 'c>) -> T,
    ) -> T {
        let body = &self.b.before(next);
        // The folder is left out, so that the output does not depend on it.
        let place =
            ir::file_position(cause).and_then(|it| Some(format!("{}: ", it.rsplit('/').next()?)));
        let place = self.string(body, place.unwrap_or_default() + "error: ");
        build(&Site {
            calls: self,
            body,
            vendor,
            place,
        })
    }

    /// The address of the module's one copy of a C string.
    pub fn string(&self, body: &Body<'_, 'c>, text: String) -> Value<'c> {
        let mut strings = self.strings.borrow_mut();
        let number = strings.len();
        body.address_of(strings.entry(text).or_insert_with_key(|text| {
            let name = format!("__rcir_text.{number}");
            self.b.c_string(&name, text);
            name
        }))
    }
}

/// An insertion point, and the operation that a failure there is blamed on.
pub struct Site<'s, 'b, 'c> {
    pub calls: &'s Calls<'b, 'c>,
    body: &'s Body<'b, 'c>,
    pub vendor: &'static Vendor,
    /// The start of the message, as a C string.
    place: Value<'c>,
}

impl<'b, 'c> Deref for Site<'_, 'b, 'c> {
    type Target = Body<'b, 'c>;

    fn deref(&self) -> &Body<'b, 'c> {
        self.body
    }
}

impl<'b, 'c> Site<'_, 'b, 'c> {
    /// Calls a C function, which the module may have declared in either dialect.
    fn external(
        &self,
        name: &str,
        result: Option<Type<'c>>,
        operands: &[Value<'c>],
    ) -> Option<Value<'c>> {
        if !self.calls.functions.contains(name) {
            return self.call_c(name, result, operands);
        }
        let attributes = &[("callee", self.cx.symbol(name))];
        self.insert(&NewOp {
            name: "func.call",
            operands,
            results: result.as_slice(),
            attributes,
            ..NewOp::default()
        })
        .result(0)
    }

    fn external_for(&self, name: &str, result: Type<'c>, operands: &[Value<'c>]) -> Value<'c> {
        self.external(name, Some(result), operands)
            .expect("it was given a result")
    }

    /// `check(XNAME(operands…))`
    pub fn runtime(&self, name: &str, operands: &[Value<'c>]) {
        let name = [self.vendor.prefix, name].concat();
        self.check(self.external_for(&name, self.types.i32, operands), &name);
    }

    /// `void *made; check(XNAME(&made, operands…)); return made;`
    pub fn make(&self, name: &str, operands: &[Value<'c>]) -> Value<'c> {
        let made = self.helper(name, Some(self.types.ptr), operands, |site, operands| {
            let slot = site.alloca(site.int(32, 1), site.types.ptr, 8);
            site.runtime(name, &[&[slot], operands].concat());
            Some(site.load(site.types.ptr, slot))
        });
        made.expect("it was given a result")
    }

    /// `if (status) { fprintf(stderr, "PLACE: error: WHAT failed: %s\n", XGetErrorString(status)); exit(1); }`
    pub fn check(&self, status: Value<'c>, what: &str) {
        let what = self.calls.string(self, format!("{what} failed: "));
        self.procedure("check", [status, what], |site, [status, what]| {
            site.if_then(site.is_nonzero(status), || {
                let types = site.types;
                let message = site.external_for(
                    &[site.vendor.prefix, "GetErrorString"].concat(),
                    types.ptr,
                    &[status],
                );
                site.external("fflush", Some(types.i32), &[site.null()]);
                let stream = site.standard_error();
                for text in [
                    site.place,
                    what,
                    message,
                    site.calls.string(site, "\n".into()),
                ] {
                    site.external("fputs", Some(types.i32), &[text, stream]);
                }
                site.external("exit", None, &[site.int(32, 1)]);
            });
        });
    }

    fn standard_error(&self) -> Value<'c> {
        if self.host.format == Format::Coff {
            return self.external_for("__acrt_iob_func", self.types.ptr, &[self.int(32, 2)]);
        }
        let is_bsd = self.host.format == Format::MachO || self.host.triple.os == "freebsd";
        let name = if is_bsd { "__stderrp" } else { "stderr" };
        self.symbol(name, Binding::EXTERNAL)
            .declare_global(self.types.ptr);
        self.load(self.types.ptr, self.address_of(name))
    }

    /// Calls the module's one function for `job`, which `build` defines on first use.
    pub fn helper(
        &self,
        job: &str,
        result: Option<Type<'c>>,
        operands: &[Value<'c>],
        build: impl FnOnce(&Site<'_, '_, 'c>, &[Value<'c>]) -> Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let name = format!("__rcir_{}.{job}", self.vendor.prefix);
        let operands = [&[self.place], operands].concat();
        if self.is_missing(&name) {
            let params: Vec<_> = operands.iter().map(ValueLike::r#type).collect();
            self.calls
                .b
                .symbol(&name, Binding::INTERNAL)
                .flag("no_inline")
                .function(result, &params, |body, params| {
                    build(
                        &Site {
                            body,
                            place: params[0],
                            ..*self
                        },
                        &params[1..],
                    )
                });
        }
        self.call(&name, result, &operands)
    }

    /// A [helper](Self::helper) without a result.
    pub fn procedure<const N: usize>(
        &self,
        job: &str,
        operands: [Value<'c>; N],
        build: impl FnOnce(&Site<'_, '_, 'c>, [Value<'c>; N]),
    ) {
        self.helper(job, None, &operands, |site, params| {
            build(site, std::array::from_fn(|index| params[index]));
            None
        });
    }
}
