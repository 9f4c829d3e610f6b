//! One global or function, from its description to its operation.

use super::{Body, Builder};
use crate::Format;
use rcir_dialect::Visibility;
use rcir_support::ir::{Attribute, Linkage, NewOp, Op, Place, Type, Value};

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
    attributes: Vec<(&'static str, Attribute<'c>)>,
}

impl<'c> Builder<'c> {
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
