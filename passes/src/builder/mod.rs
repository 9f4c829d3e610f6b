//! Building `llvm` dialect: globals and functions here, and their code in [`Body`].
//!
//! The builder knows every symbol of the module. It reports a clash when it meets one and carries
//! on, so that emitters need no error paths; [`Builder::finish`] tells whether all went well.

mod body;
mod control;
mod symbols;

pub use body::{Body, Comparison};

use crate::{Format, Host};
use rcir_dialect::Visibility;
use rcir_support::{
    Failed,
    ir::{Attribute, AttributeExt, Cx, Linkage, Location, NewOp, Op, Place, Type, Value},
};
use std::cell::{Cell, RefCell};
use symbols::Symbols;

/// The verifier looks a comdat up by walking its table, so tables stay short.
const COMDATS_PER_TABLE: usize = 128;

type Attributes<'c> = Vec<(&'static str, Attribute<'c>)>;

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

/// How a definition takes part in linking.
#[derive(Clone, Copy)]
pub struct Binding {
    /// Its linkage. One that several objects may define brings a comdat.
    pub linkage: Linkage,
    /// Its visibility, where the linkage and the object format allow one.
    pub visibility: Visibility,
}

impl Binding {
    /// Local to the module.
    pub const INTERNAL: Self = Self::plain(Linkage::Internal);
    /// Local, and not in the symbol table.
    pub const PRIVATE: Self = Self::plain(Linkage::Private);
    /// Seen by all.
    pub const EXTERNAL: Self = Self::plain(Linkage::External);
    /// Seen by the other objects of the link.
    pub const HIDDEN: Self = Self {
        linkage: Linkage::External,
        visibility: Visibility::Hidden,
    };

    /// `linkage`, with the default visibility.
    pub const fn plain(linkage: Linkage) -> Self {
        Self {
            linkage,
            visibility: Visibility::Default,
        }
    }

    /// Whether no other object sees it.
    pub fn is_local(self) -> bool {
        matches!(self.linkage, Linkage::Internal | Linkage::Private)
    }
}

/// A global or a function that is being described.
#[must_use = "nothing is emitted until it is defined or declared"]
pub struct Symbol<'b, 'c> {
    builder: &'b Builder<'c>,
    name: &'b str,
    binding: Binding,
    attributes: Attributes<'c>,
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

    /// Starts a global or a function.
    pub fn symbol<'b>(&'b self, name: &'b str, binding: Binding) -> Symbol<'b, 'c> {
        let mut attributes = Vec::with_capacity(10);
        attributes.extend([
            ("sym_name", self.cx.string(name)),
            ("linkage", self.cx.linkage(binding.linkage)),
        ]);
        let visibility = match binding.visibility {
            _ if binding.is_local() => 0,
            Visibility::Hidden => 1,
            Visibility::Protected if self.host.format == Format::Elf => 2,
            _ => 0,
        };
        if visibility != 0 {
            attributes.push(("visibility_", self.cx.integer(64, visibility)));
        }
        Symbol {
            builder: self,
            name,
            binding,
            attributes,
        }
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

impl<'b, 'c> Symbol<'b, 'c> {
    /// Sets an attribute of the operation.
    pub fn with(mut self, name: &'static str, value: Attribute<'c>) -> Self {
        self.attributes.push((name, value));
        self
    }

    /// Sets a unit attribute.
    pub fn flag(self, name: &'static str) -> Self {
        let unit = self.builder.cx.unit();
        self.with(name, unit)
    }

    /// Makes a global read-only.
    pub fn constant(self) -> Self {
        self.flag("constant")
    }

    /// Says that a global's address has no meaning.
    pub fn unnamed(self) -> Self {
        let global = self.builder.cx.integer(64, 2);
        self.with("unnamed_addr", global)
    }

    /// Sets the alignment.
    pub fn align(self, bytes: u64) -> Self {
        let bytes = self.builder.cx.integer(64, bytes as i64);
        self.with("alignment", bytes)
    }

    /// Sets the section, unless `name` is empty.
    pub fn section(self, name: &str) -> Self {
        let attribute = self.builder.cx.string(name);
        if name.is_empty() {
            self
        } else {
            self.with("section", attribute)
        }
    }

    /// Sets the attributes of a function's parameters, one dictionary each, unless none has any.
    pub fn parameters(self, attributes: Option<Attribute<'c>>) -> Self {
        attributes.into_iter().fold(self, |symbol, attributes| {
            symbol.with("arg_attrs", attributes)
        })
    }

    fn emit(self, name: &str) -> Op<'c> {
        self.builder.append(&NewOp {
            name,
            attributes: &self.attributes,
            region: true,
            ..NewOp::default()
        })
    }

    fn claim(mut self, function_type: Option<Type<'c>>) -> Self {
        let builder = self.builder;
        builder
            .symbols
            .borrow_mut()
            .define(self.name, function_type, builder.location.get());
        if matches!(
            self.binding.linkage,
            Linkage::LinkOnceOdr | Linkage::WeakOdr
        ) && builder.host.format != Format::MachO
        {
            self.attributes.push(("comdat", builder.comdat(self.name)));
        }
        self
    }

    fn emit_typed(self, op: &str, type_attribute: &'static str, ty: Type<'c>) -> Op<'c> {
        let ty = self.builder.cx.type_attribute(ty);
        self.with(type_attribute, ty).emit(op)
    }

    fn emit_global(self, ty: Type<'c>) -> Op<'c> {
        self.emit_typed("llvm.mlir.global", "global_type", ty)
    }

    /// Defines a global whose initializer is an attribute.
    pub fn value(self, ty: Type<'c>, value: Attribute<'c>) {
        self.claim(None).with("value", value).emit_global(ty);
    }

    /// Defines a global of zeros.
    pub fn zeroed(self, ty: Type<'c>) {
        let zero = self.builder.zero_attribute;
        self.value(ty, zero);
    }

    /// Defines a global array of bytes.
    pub fn bytes(self, bytes: &[u8]) {
        let builder = self.builder;
        self.value(
            builder.byte_array(bytes.len() as u64),
            builder.cx.string(bytes),
        );
    }

    /// Defines a global array of `i32`.
    pub fn words(self, words: &[u32]) {
        let Builder { cx, types, .. } = self.builder;
        self.align(4).value(
            cx.array_type(types.i32, words.len() as u64),
            cx.dense_i32(words),
        );
    }

    /// Defines a global whose initializer `build` computes.
    pub fn computed(self, ty: Type<'c>, build: impl FnOnce(&Body<'b, 'c>) -> Value<'c>) {
        let builder = self.builder;
        let body = Body::new(
            builder,
            Place::End(self.claim(None).emit_global(ty).append_block(&[])),
        );
        body.ret(Some(build(&body)));
    }

    /// Declares a global, unless the module does, and gives the new operation.
    pub fn declare_global(self, ty: Type<'c>) -> Option<Op<'c>> {
        let is_new =
            self.builder
                .symbols
                .borrow_mut()
                .declare(self.name, None, self.builder.location.get());
        is_new.then(|| self.emit_global(ty))
    }

    /// Declares a function of type `ty`, unless the module does.
    pub fn declare_function(self, ty: Type<'c>) {
        if self.builder.symbols.borrow_mut().declare(
            self.name,
            Some(ty),
            self.builder.location.get(),
        ) {
            self.emit_typed("llvm.func", "function_type", ty);
        }
    }

    /// Declares what [`Builder::reserve`] was called for, so that code can take its address.
    pub fn declare_reserved(self, ty: Type<'c>) -> Option<Op<'c>> {
        (!self.builder.had(self.name)).then(|| self.emit_global(ty))
    }

    /// Defines a function, whose result is that of `build`.
    pub fn function(
        self,
        result: Option<Type<'c>>,
        params: &[Type<'c>],
        build: impl FnOnce(&Body<'b, 'c>, &[Value<'c>]) -> Option<Value<'c>>,
    ) {
        let builder = self.builder;
        let ty = builder.cx.llvm_function_type(result, params);
        let entry = self
            .claim(Some(ty))
            .emit_typed("llvm.func", "function_type", ty)
            .append_block(params);
        let body = Body::new(builder, Place::End(entry));
        body.ret(build(&body, &entry.arguments()));
    }

    /// Defines a function without a result.
    pub fn procedure(self, params: &[Type<'c>], build: impl FnOnce(&Body<'b, 'c>, &[Value<'c>])) {
        self.function(None, params, |body, params| {
            build(body, params);
            None
        });
    }

    /// Defines a second name for `target`, whose type is `ty`.
    pub fn alias(self, ty: Type<'c>, target: &str) {
        let builder = self.builder;
        builder
            .symbols
            .borrow_mut()
            .define(self.name, None, builder.location.get());
        let block = self
            .emit_typed("llvm.mlir.alias", "alias_type", ty)
            .append_block(&[]);
        let body = Body::new(builder, Place::End(block));
        body.ret(Some(body.address_of(target)));
    }
}
