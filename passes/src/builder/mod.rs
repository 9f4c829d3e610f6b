//! Building `llvm` dialect: globals and functions through [`Symbol`], and their code in [`Body`].
//!
//! The builder knows every symbol of the module. It reports a clash when it meets one and carries
//! on, so that emitters need no error paths; [`Builder::finish`] tells whether all went well.

mod body;
mod control;
mod definition;
mod symbols;

pub use body::{Body, Comparison};
pub use definition::{Binding, Symbol};

use crate::Host;
use rcir_support::{
    Failed,
    ir::{Attribute, AttributeExt, Cx, Location, NewOp, Op, Place, Type},
};
use std::cell::{Cell, RefCell};
use symbols::Symbols;

/// The verifier looks a comdat up by walking its table, so tables stay short.
const COMDATS_PER_TABLE: usize = 128;

/// The types that most code needs.
#[allow(missing_docs, reason = "the types' own names")]
#[derive(Clone, Copy)]
pub struct Types<'c> {
    pub ptr: Type<'c>,
    pub i1: Type<'c>,
    pub i8: Type<'c>,
    pub i16: Type<'c>,
    pub i32: Type<'c>,
    pub i64: Type<'c>,
    /// `size_t`
    pub size: Type<'c>,
}

/// Adds to the end of a module.
pub struct Builder<'c> {
    /// For other types and attributes.
    pub cx: Cx<'c>,
    /// The common types.
    pub types: Types<'c>,
    /// `#llvm.zero`
    pub zero_attribute: Attribute<'c>,
    /// The host that the code is for.
    pub host: Host,
    module: Op<'c>,
    location: Cell<Location<'c>>,
    symbols: RefCell<Symbols<'c>>,
    comdats: Cell<(Option<Op<'c>>, usize)>,
    assembly: RefCell<String>,
}

impl<'c> Builder<'c> {
    /// Starts on `module`, whose rcir symbols count as free names. The `llvm` dialect must be loaded.
    pub fn new(module: Op<'c>, host: Host) -> Self {
        let cx = module.cx();
        let [i1, i8, i16, i32, i64, size] =
            [1, 8, 16, 32, 64, host.pointer_bits].map(|bits| cx.int_type(bits));
        Self {
            cx,
            types: Types {
                ptr: cx.pointer_type(),
                i1,
                i8,
                i16,
                i32,
                i64,
                size,
            },
            zero_attribute: cx.literal(c"#llvm.zero"),
            host,
            module,
            location: Cell::new(module.location()),
            symbols: RefCell::new(Symbols::read(module)),
            comdats: Cell::default(),
            assembly: RefCell::default(),
        }
    }

    /// Gives what is built from now on the location of `cause`.
    pub fn because_of(&self, cause: Op<'c>) {
        self.location.set(cause.location());
    }

    /// Adds the assembly to the module, and tells whether no name clashed.
    pub fn finish(self) -> Result<(), Failed> {
        const ATTRIBUTE: &str = "llvm.module_asm";
        let assembly = self.assembly.into_inner();
        if !assembly.is_empty() {
            let mut pieces = self
                .module
                .attribute(ATTRIBUTE)
                .and_then(AttributeExt::elements)
                .unwrap_or_default();
            pieces.push(self.cx.string(&assembly));
            self.module.set_attribute(ATTRIBUTE, self.cx.array(&pieces));
        }
        self.symbols.into_inner().finish()
    }

    /// Defines a private C string.
    pub fn c_string(&self, name: &str, text: &str) {
        self.symbol(name, Binding::PRIVATE)
            .constant()
            .unnamed()
            .align(1)
            .bytes(&[text.as_bytes(), b"\0"].concat());
    }

    /// Whether the module came with a symbol of this name.
    pub fn had(&self, name: &str) -> bool {
        self.symbols.borrow().original(name).is_some()
    }

    /// Whether `name` is new to the builder, as that of a shared helper is when first needed.
    pub fn is_missing(&self, name: &str) -> bool {
        !self.symbols.borrow().is_made(name)
    }

    /// Removes the global that the module came with under `name`, and gives the symbols in it.
    pub fn take_list(&self, name: &str) -> Vec<String> {
        self.symbols.borrow_mut().take_list(name)
    }

    /// Takes `name` for a definition in assembly. A declaration in the module stays.
    pub fn reserve(&self, name: &str, function_type: impl FnOnce() -> Option<Type<'c>>) {
        self.symbols
            .borrow_mut()
            .reserve(name, function_type, self.location.get());
    }

    /// Says that assembly calls the C function `name`, which the builder must then not define.
    pub fn mention(&self, name: String) {
        self.symbols.borrow_mut().mention(name, self.location.get());
    }

    /// Adds to the module-level assembly.
    pub fn append_assembly(&self, text: &str) {
        self.assembly.borrow_mut().push_str(text);
    }

    /// `[N x i8]`
    pub fn byte_array(&self, size: u64) -> Type<'c> {
        self.cx.array_type(self.types.i8, size)
    }

    /// Adds an operation without a symbol to the module.
    pub fn append(&self, op: &NewOp<'_, 'c>) -> Op<'c> {
        op.insert(
            Place::End(self.module.body().expect("a module has a body")),
            self.location.get(),
        )
    }

    /// Builds code in front of `op`, with its location.
    pub fn before<'b>(&'b self, op: Op<'c>) -> Body<'b, 'c> {
        self.because_of(op);
        Body::new(self, Place::Before(op))
    }

    fn comdat(&self, name: &str) -> Attribute<'c> {
        let (mut table, count) = self.comdats.get();
        let table_name = format!("__rcir_comdats.{}", count / COMDATS_PER_TABLE);
        if count % COMDATS_PER_TABLE == 0 {
            self.reserve(&table_name, || None);
            let attributes = &[("sym_name", self.cx.string(&table_name))];
            let first = self
                .module
                .children()
                .next()
                .expect("the module has what is being lowered");
            let new = NewOp {
                name: "llvm.comdat",
                attributes,
                region: true,
                ..NewOp::default()
            };
            table
                .insert(new.insert(Place::Before(first), self.location.get()))
                .append_block(&[]);
        }
        self.comdats.set((table, count + 1));
        let attributes = &[
            ("sym_name", self.cx.string(name)),
            ("comdat", self.cx.integer(64, 0)),
        ];
        NewOp {
            name: "llvm.comdat_selector",
            attributes,
            ..NewOp::default()
        }
        .insert(
            Place::End(table.and_then(Op::body).expect("made above")),
            self.location.get(),
        );
        self.cx.nested_symbol(&table_name, name)
    }
}
