//! From the `llvm` dialect to LLVM IR, bitcode, assembly or an object.

use crate::stream::Layout;
use rcir_dialect::DeferredImage;
use rcir_support::{
    Failed, OrReport,
    ir::{AttributeExt, Op},
    llvm::{self, FileKind, TargetMachine, Triple},
};
use std::{fs::File, io};

/// The forms that host code can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A position-independent object.
    Object,
    /// LLVM IR as text.
    LlvmIr,
    /// LLVM bitcode.
    Bitcode,
    /// Assembly.
    Assembly,
}

/// Host code that is ready to be written.
pub struct Code<'c, 'l>(Form<'c, 'l>);

enum Form<'c, 'l> {
    Text(llvm::Module<'l>),
    Bitcode(llvm::Module<'l>),
    Assembly(Vec<u8>),
    /// An object with room for its images, which are still in their files.
    Object(Vec<u8>, Layout<'c>),
}

impl<'c, 'l> Code<'c, 'l> {
    /// Translates `module` as it is, for [`Kind::LlvmIr`].
    pub fn translate(module: Op<'c>, context: &'l llvm::Context) -> Result<Self, Failed> {
        llvm::Module::translate(module, context).map(|translated| Self(Form::Text(translated)))
    }

    /// Translates and compiles `module`, which is lowered. The optimiser runs at `level` if
    /// `optimize` is set; the code generator always does.
    pub fn compile(
        module: Op<'c>,
        context: &'l llvm::Context,
        Settings {
            kind,
            triple,
            level,
            optimize,
            source_name,
        }: Settings,
    ) -> Result<Self, Failed> {
        let at = module.location();
        let images: Vec<_> = module
            .children()
            .filter(|op| op.name() == "llvm.mlir.global")
            .filter_map(DeferredImage::read)
            .collect();
        let translated = llvm::Module::translate(module, context)?;
        translated.set_source_name(source_name);
        translated.add_max_flag("PIC Level", 2);
        translated.call_without_plt();
        // With nothing to improve, setting up the optimising code generator is most of a small run.
        let is_improvable = |op: Op| {
            op.name() == "llvm.func"
                && op.body().is_some()
                && op.attribute("optimize_none").is_none()
        };
        let level = if module.children().any(is_improvable) {
            level
        } else {
            0
        };
        let machine = TargetMachine::new(triple, "", "", level);
        if let Ok(machine) = &machine {
            machine.adopt(&translated);
            if optimize && level > 0 {
                machine
                    .optimize(&translated, &format!("default<O{level}>"))
                    .or_report(at)?;
            }
        }
        if kind == Kind::Object {
            let layout = Layout::new(triple, images);
            translated.append_assembly(&layout.assembly());
            let object = machine.and_then(|machine| machine.compile(&translated, FileKind::Object));
            return Ok(Self(Form::Object(object.or_report(at)?, layout)));
        }
        for image in &images {
            define(&translated, image).or_report(image.global.location())?;
        }
        Ok(Self(match kind {
            Kind::LlvmIr => Form::Text(translated),
            Kind::Bitcode => Form::Bitcode(translated),
            _ => Form::Assembly(
                machine
                    .and_then(|it| it.compile(&translated, FileKind::Assembly))
                    .or_report(at)?,
            ),
        }))
    }

    /// Writes it from start to end, so `out` may be a pipe.
    pub fn write(self, out: &mut File) -> io::Result<()> {
        match self.0 {
            Form::Text(module) => module.write_text(out),
            Form::Bitcode(module) => module.write_bitcode(out),
            Form::Assembly(text) => io::Write::write_all(out, &text),
            Form::Object(object, layout) => layout.write(object, out),
        }
    }
}

/// How to compile.
pub struct Settings<'a> {
    /// What to make.
    pub kind: Kind,
    /// The host. Without a code generator for it there can still be IR or bitcode.
    pub triple: &'a Triple,
    /// From 0 to 3.
    pub level: u8,
    /// Whether the module has code that the optimiser could improve.
    pub optimize: bool,
    /// The name by which the output knows its source.
    pub source_name: &'a str,
}

fn define(module: &llvm::Module, image: &DeferredImage) -> io::Result<()> {
    let name = image
        .global
        .attribute("sym_name")
        .and_then(AttributeExt::text)
        .unwrap_or_default();
    let mut bytes = module.bytes();
    image.contents.write_to(&mut bytes)?;
    bytes.define(name, image.is_private);
    Ok(())
}
