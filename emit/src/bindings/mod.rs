//! The C header and the Rust bindings for the functions that an object exports.
//!
//! One walk decides what is declared and under which names; each [`Language`] only spells it.

mod c;
mod rust;

use rcir_abi::{CType, Struct};
use rcir_dialect::{
    Exports, Image, ImageSource, Kernel, LauncherParam, Program, Role, Runtime, Variable,
    VariableKind,
};
use rcir_support::ir::AttributeExt;
use rustc_hash::FxHashMap;
use std::{fmt, rc::Rc};

/// What to declare.
pub struct Bindings<'a, 'c> {
    /// The module, before it is lowered.
    pub program: &'a Program<'c>,
    /// The names of its functions.
    pub exports: Exports<'a>,
    /// Whether the program registers the images itself.
    pub manual_registration: bool,
}

impl Bindings<'_, '_> {
    /// A header for C99 and C++.
    pub fn c_header(&self) -> String {
        self.write(c::C::default())
    }

    /// Rust items, for `include!` or `mod`.
    pub fn rust(&self) -> String {
        self.write(rust::Rust::default())
    }

    fn write(&self, language: impl Language) -> String {
        let mut walk = Walk {
            language,
            exports: self.exports,
            structs: FxHashMap::default(),
        };
        walk.program(self).expect("a string takes any text");
        walk.language.finish()
    }
}

/// A type that a declaration uses.
enum Ty {
    /// `bool`, an integer, a float or a pointer.
    Scalar(CType),
    Named(Rc<str>),
    Array(Box<Ty>, u64),
    /// A pointer to bytes that are only read.
    ConstPointer,
    /// A pointer to scalars.
    PointerTo(Box<Ty>),
}

/// A launcher's parameter, which shows as its name: `a1`, or `a1_size0` for a part of a memref.
struct Param<'a, 'c> {
    source: &'a LauncherParam<'c>,
    ty: Ty,
}

impl fmt::Display for Param<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a{}", self.source.index)?;
        match self.source.role {
            Role::Value | Role::Data(_) => Ok(()),
            Role::Offset => out.write_str("_offset"),
            Role::Size(dimension) => write!(out, "_size{dimension}"),
            Role::Stride(dimension) => write!(out, "_stride{dimension}"),
        }
    }
}

/// Spells declarations. A name is a C identifier, and a comment has only harmless characters.
trait Language {
    /// Sets the declarations that follow apart from those before.
    fn paragraph(&mut self);
    /// A line about the next declaration.
    fn comment(&mut self, text: fmt::Arguments) -> fmt::Result;
    /// A struct with members `f0`, `f1` and so on, and assertions on its layout.
    fn structure(&mut self, name: &str, layout: &Struct, members: &[Ty]) -> fmt::Result;
    fn alias(&mut self, name: &str, ty: &Ty) -> fmt::Result;
    /// A function of a configuration and `a0`, `a1` and so on, that returns a status.
    fn launcher(&mut self, name: &str, params: &[Param]) -> fmt::Result;
    /// A function without parameters.
    fn function(&mut self, name: &str, result: Option<&Ty>) -> fmt::Result;
    fn finish(self) -> String;
}

struct Walk<'a, L> {
    language: L,
    exports: Exports<'a>,
    /// Equal layouts are one type, named after its first use.
    structs: FxHashMap<Rc<Struct>, Rc<str>>,
}

impl<L: Language> Walk<'_, L> {
    fn program(&mut self, bindings: &Bindings) -> fmt::Result {
        let program = bindings.program;
        if bindings.manual_registration {
            let is_present = |image: &&Image| !matches!(image.source, ImageSource::Absent);
            // The first OpenMP image stands for them all.
            let is_openmp = |image: &&Image| image.runtime == Runtime::OpenMp;
            let (openmp, others): (Vec<_>, Vec<_>) = program
                .images
                .iter()
                .filter(is_present)
                .partition(is_openmp);
            for image in others.into_iter().chain(openmp.into_iter().take(1)) {
                self.language.paragraph();
                self.language
                    .function(&self.exports.register(image), None)?;
                self.language
                    .function(&self.exports.unregister(image), None)?;
            }
        }
        program
            .kernels
            .iter()
            .try_for_each(|kernel| self.kernel(kernel))?;
        program
            .variables
            .iter()
            .try_for_each(|variable| self.variable(variable))
    }

    fn kernel(&mut self, kernel: &Kernel) -> fmt::Result {
        self.language.paragraph();
        let declared = kernel.signature.launcher_params();
        let mut params = Vec::with_capacity(declared.len());
        for source @ LauncherParam {
            index, role, ty, ..
        } in &declared
        {
            let ty = match (role, Exports::parameter(ty)) {
                _ if matches!(ty, CType::Opaque { .. }) => Ty::ConstPointer,
                (Role::Data(Some(element)), _) => {
                    Ty::PointerTo(Box::new(Ty::Scalar(element.clone())))
                }
                (_, ty @ CType::Struct(_)) => self.named(
                    &self.exports.name(kernel.name, &format!("_arg{index}")),
                    &ty,
                )?,
                (_, scalar) => Ty::Scalar(scalar),
            };
            params.push(Param { source, ty });
        }
        self.device_name(kernel.name, kernel.device_name)?;
        let untyped = kernel
            .op
            .attribute(Exports::UNTYPED_PARAMETERS)
            .and_then(AttributeExt::i32_elements);
        let untyped = untyped.unwrap_or_default();
        for LauncherParam {
            index,
            whole,
            role,
            ty,
        } in &declared
        {
            match ty {
                _ if matches!(role, Role::Data(_)) => {
                    let shown = harmless(&whole.to_string(), "?[]!");
                    self.language
                        .comment(format_args!("a{index} is a {shown}."))?;
                }
                CType::Opaque { size, .. } => {
                    self.language.comment(format_args!("a{index} points at the {size} bytes of the argument, whose type is unknown."))?;
                }
                CType::Pointer if untyped.contains(&(*index as i32)) => {
                    self.language.comment(format_args!("a{index} is a pointer or an integer: the image says only that it has 64 bits."))?;
                }
                CType::Float(_) if ty.size() == 2 => {
                    self.language
                        .comment(format_args!("a{index} holds the bits of an {whole}."))?;
                }
                _ => {}
            }
        }
        self.language
            .launcher(&self.exports.launcher(kernel), &params)?;
        self.language
            .function(&self.exports.handle(kernel), Some(&Ty::ConstPointer))
    }

    fn variable(&mut self, variable: &Variable) -> fmt::Result {
        self.language.paragraph();
        if !has_empty_array(&variable.ty) {
            self.named(
                &self.exports.name(variable.name, "_type"),
                &Exports::portable(&variable.ty),
            )?;
        }
        self.device_name(variable.name, variable.device_name)?;
        let (what, result) = match variable.kind {
            VariableKind::Managed => (
                "its storage, which the host can use",
                Ty::Scalar(CType::Pointer),
            ),
            // Given a `void *`, C++ would pick the vendors' templates, which take its address.
            _ => ("the symbol that the runtime knows it by", Ty::ConstPointer),
        };
        self.language.comment(format_args!(
            "A {} variable of {} bytes: {what}.",
            variable.kind,
            variable.ty.size()
        ))?;
        self.language
            .function(&self.exports.address(variable), Some(&result))
    }

    /// Gives the name in the image, if the C name does not show it.
    fn device_name(&mut self, symbol: &str, device_name: &str) -> fmt::Result {
        if symbol == device_name && symbol.chars().all(is_plain) {
            return Ok(());
        }
        let shown = harmless(device_name, "");
        self.language
            .comment(format_args!("In the image: \"{shown}\""))
    }

    /// Declares `name` as `ty`.
    fn named(&mut self, name: &str, ty: &CType) -> Result<Ty, fmt::Error> {
        let inner = if matches!(ty, CType::Array(..)) {
            &format!("{name}_element")
        } else {
            name
        };
        match self.ty(inner, ty)? {
            Ty::Named(defined) if *defined == *name => {}
            ty => self.language.alias(name, &ty)?,
        }
        Ok(Ty::Named(name.into()))
    }

    /// Defines the structs in `ty` that are new, the outermost as `name`.
    fn ty(&mut self, name: &str, ty: &CType) -> Result<Ty, fmt::Error> {
        Ok(match ty {
            CType::Array(element, count) => Ty::Array(Box::new(self.ty(name, element)?), *count),
            &CType::Opaque { size, align } => {
                let bytes = CType::Array(
                    Rc::new(CType::Int {
                        bits: 8,
                        signed: false,
                    }),
                    size,
                );
                self.ty(name, &CType::structure(vec![bytes], false, align))?
            }
            CType::Struct(layout) if self.structs.contains_key(layout) => {
                Ty::Named(self.structs[layout].clone())
            }
            CType::Struct(layout) => {
                let fields = layout.fields.iter().enumerate();
                let members =
                    fields.map(|(index, field)| self.ty(&format!("{name}_f{index}"), &field.ty));
                let members = members.collect::<Result<Vec<_>, _>>()?;
                self.language.structure(name, layout, &members)?;
                self.structs.insert(layout.clone(), name.into());
                Ty::Named(name.into())
            }
            scalar => Ty::Scalar(scalar.clone()),
        })
    }
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// `text` with an escape for each character that could mean something in a comment, except `allowed`.
fn harmless(text: &str, allowed: &str) -> String {
    let mut shown = String::new();
    for it in text.chars() {
        match is_plain(it) || " $%.,:<>()-".contains(it) || allowed.contains(it) {
            true => shown.push(it),
            false => shown.extend(it.escape_unicode()),
        }
    }
    shown
}

/// C99 has no such type.
fn has_empty_array(ty: &CType) -> bool {
    match ty {
        CType::Array(element, count) => *count == 0 || has_empty_array(element),
        CType::Struct(layout) => layout.fields.iter().any(|field| has_empty_array(&field.ty)),
        _ => false,
    }
}

/// Picks from the names of the signed and the unsigned integers of 8 to 128 bits.
fn integer_name(names: &[[&'static str; 5]; 2], bits: u32, signed: bool) -> &'static str {
    names[usize::from(!signed)][(bits / 8).ilog2() as usize]
}
