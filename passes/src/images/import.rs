//! Describes a device image in the rcir dialect, as text for a person to edit.

use super::runtime_of;
use rcir_dialect::{Exports, Runtime, ops};
use rcir_image::interface::{self, KernelInterface, ValueType, VariableInterface};
use rcir_image::{Image, Initial, Scalar, Space};
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display, Write};
use std::{os::unix::ffi::OsStrExt, path::Path};

/// The dialect's limits on an alignment and on an initial value.
const MAX_ALIGN: u64 = 4096;
const MAX_VALUE_SIZE: u64 = 1 << 28;

/// Who reads the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A person: comments say what the image leaves open.
    Editing,
    /// `rcir build`: attributes say it, so that the header can.
    Building,
}

/// A module that declares all that `bytes` hold. It names them as `path` if a runtime can load
/// them whole, and otherwise holds the containers that are among them.
pub fn import(bytes: &[u8], path: Option<&Path>, purpose: Purpose) -> Result<String, String> {
    let images = rcir_image::read(bytes).map_err(|error| error.to_string())?;
    let mut units = Vec::new();
    for images in images.chunk_by(|a, b| a.container == b.container) {
        units.push(Unit::new(bytes, images)?);
    }
    if units.is_empty() {
        return Err("it holds no device image".to_owned());
    }
    let stem = path
        .and_then(Path::file_stem)
        .map_or("image".into(), |stem| stem.to_string_lossy());
    let mut writer = Writer {
        out: String::new(),
        purpose,
        names: Names::default(),
    };
    for unit in &units {
        let kernels = unit.kernels.iter().map(|kernel| kernel.name);
        writer
            .names
            .reserve(kernels.chain(unit.variables.iter().map(|variable| variable.name)));
    }
    for unit in &units {
        let is_whole_file = units.len() == 1 && unit.bytes.as_ptr() == bytes.as_ptr();
        writer
            .unit(unit, &stem, path.filter(|_| is_whole_file))
            .expect("a string takes any text");
    }
    Ok(writer.out)
}

/// What one `rcir.fatbin` stands for.
struct Unit<'a> {
    bytes: &'a [u8],
    runtime: Runtime,
    relocatable: bool,
    kernels: Vec<KernelInterface<'a>>,
    variables: Vec<VariableInterface<'a>>,
}

impl<'a> Unit<'a> {
    fn new(file: &'a [u8], images: &'a [Image]) -> Result<Self, String> {
        let (first, mut bytes) = (&images[0], &file[images[0].container.clone()]);
        while let Ok(Some(payload)) = rcir_image::offload_payload(bytes) {
            bytes = &bytes[payload];
        }
        let runtime = rcir_image::identify(bytes).and_then(runtime_of);
        let Some(runtime) = runtime.filter(|_| images.iter().any(|image| image.kind.is_readable()))
        else {
            let (kind, offset) = (first.kind.name(), first.container.start);
            return Err(format!(
                "the '{kind}' image at offset {offset:#x} does not list its kernels as a cubin, PTX or a code object does"
            ));
        };
        let relocatable = images.iter().any(|image| image.relocatable);
        if relocatable && runtime == Runtime::Hip {
            return Err(
                "the code object is relocatable; link it with 'ld.lld -shared' first".to_owned(),
            );
        }
        let variables = interface::variables(images);
        for variable in variables
            .iter()
            .filter(|it| it.space == Space::Managed && runtime == Runtime::Hip)
        {
            if value(variable).is_none() && *variable.initial != Initial::Bytes(Vec::new()) {
                let name = variable.name.escape_debug();
                return Err(format!(
                    "the host cannot give the managed variable '{name}' its initial value, which holds an address or is too large"
                ));
            }
        }
        Ok(Self {
            bytes,
            runtime,
            relocatable,
            kernels: interface::kernels(images),
            variables,
        })
    }
}

/// Gives out symbols that stay distinct as C names.
#[derive(Default)]
struct Names {
    /// For each name that is in use, the last number that was tried after it.
    taken: HashMap<String, usize>,
    /// Names in the image that C allows. Each is kept for the first declaration that has it.
    reserved: HashSet<String>,
}

impl Names {
    fn reserve<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        self.reserved
            .extend(names.filter_map(|name| Some(c_name(name)).filter(|it| it == name)));
    }

    /// The symbol for what the image calls `name`.
    fn member(&mut self, name: &str) -> String {
        match self.reserved.take(name) {
            Some(name) => {
                self.taken.insert(name.clone(), 1);
                name
            }
            None => self.fresh(name),
        }
    }

    fn is_free(&self, name: &str) -> bool {
        !self.taken.contains_key(name) && !self.reserved.contains(name)
    }

    fn fresh(&mut self, name: &str) -> String {
        let base = c_name(name);
        let (mut name, mut number) = (base.clone(), self.taken.get(&base).copied().unwrap_or(1));
        while !self.is_free(&name) {
            number += 1;
            name = format!("{base}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        if !self.reserved.contains(&base) {
            self.taken.insert(base, number);
        }
        name
    }
}

fn c_name(name: &str) -> String {
    Exports { prefix: "" }.name(if name.is_empty() { "_" } else { name }, "")
}

struct Writer {
    out: String,
    purpose: Purpose,
    names: Names,
}

impl Writer {
    fn unit(&mut self, unit: &Unit, stem: &str, path: Option<&Path>) -> fmt::Result {
        let is_shared = self.names.reserved.contains(stem);
        let image = self.names.fresh(&if is_shared {
            format!("{stem}_image")
        } else {
            stem.to_owned()
        });
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        let (clause, text) = path.map_or(("bytes", unit.bytes), |path| {
            ("file", path.as_os_str().as_bytes())
        });
        let relocatable = if unit.relocatable { " relocatable" } else { "" };
        writeln!(
            self.out,
            "{} @{image} {} {clause} {}{relocatable}",
            ops::FATBIN,
            unit.runtime,
            Quoted(text)
        )?;
        self.out.push('\n');
        unit.kernels
            .iter()
            .try_for_each(|kernel| self.kernel(kernel, &image))?;
        if !unit.kernels.is_empty() && !unit.variables.is_empty() {
            self.out.push('\n');
        }
        unit.variables
            .iter()
            .try_for_each(|variable| self.variable(variable, &image))
    }

    fn comment(&mut self, text: fmt::Arguments) -> fmt::Result {
        match self.purpose {
            Purpose::Editing => writeln!(self.out, "// {text}"),
            Purpose::Building => Ok(()),
        }
    }

    /// `@symbol(value) in @image as "name"`
    fn place(&mut self, name: &str, value: Option<String>, image: &str) -> fmt::Result {
        let symbol = self.names.member(name);
        write!(self.out, "@{symbol}")?;
        if let Some(value) = value {
            write!(self.out, "({value})")?;
        }
        write!(self.out, " in @{image}")?;
        if symbol != name {
            write!(self.out, " as {}", Quoted(name.as_bytes()))?;
        }
        Ok(())
    }

    fn kernel(&mut self, kernel: &KernelInterface, image: &str) -> fmt::Result {
        if let Some(demangled) = &kernel.demangled {
            self.comment(format_args!("{}", demangled.escape_debug()))?;
        }
        let words =
            (0..kernel.params.len()).filter(|&index| kernel.params[index] == ValueType::Word);
        if words.clone().next().is_some() {
            let numbers = List(words.clone().map(|index| format!("#{index}")));
            self.comment(format_args!(
                "The image says only that these have 64 bits, and may be integers: {numbers}"
            ))?;
        }
        write!(self.out, "{} internal ", ops::KERNEL)?;
        self.place(kernel.name, None, image)?;
        if self.purpose == Purpose::Building && words.clone().next().is_some() {
            write!(
                self.out,
                " {{{} = array<i32: {}>}}",
                Exports::UNTYPED_PARAMETERS,
                List(words)
            )?;
        }
        writeln!(
            self.out,
            " : ({}) -> ()",
            List(kernel.params.iter().copied().map(Mlir))
        )
    }

    fn variable(&mut self, variable: &VariableInterface, image: &str) -> fmt::Result {
        let (space, name) = (variable.space.name(), variable.name.escape_debug());
        if matches!(variable.space, Space::Texture | Space::Surface) {
            return self.comment(format_args!(
                "Left out, as the image does not give its dimensions: {space} {name}"
            ));
        }
        if matches!(
            variable.ty,
            ValueType::Opaque { size: 0, .. } | ValueType::Array(_, 0)
        ) {
            return self.comment(format_args!("Left out, as it has no bytes: {space} {name}"));
        }
        write!(self.out, "{} internal {space} ", ops::GLOBAL)?;
        self.place(variable.name, value(variable), image)?;
        writeln!(self.out, " : {}", Mlir(variable.ty))
    }
}

/// A managed variable's initial value as an attribute, unless it is zero or unknown.
fn value(variable: &VariableInterface) -> Option<String> {
    let size = variable.ty.size();
    let mut bytes = match variable.initial {
        Initial::Bytes(bytes) if !bytes.is_empty() && size <= MAX_VALUE_SIZE => bytes.clone(),
        _ => return None,
    };
    bytes.resize(size as usize, 0);
    let ValueType::Scalar(scalar) = variable.ty else {
        return Some(Quoted(&bytes).to_string());
    };
    bytes.resize(16, 0);
    let bits = u128::from_le_bytes(*bytes.first_chunk()?);
    let unused = 128 - 8 * size;
    Some(match scalar {
        Scalar::Float(_) => format!("{bits:#X} : {}", Mlir(variable.ty)),
        _ => format!(
            "{} : {}",
            ((bits << unused) as i128) >> unused,
            Mlir(variable.ty)
        ),
    })
}

/// `ty` in MLIR's syntax.
pub fn type_text(ty: ValueType) -> String {
    Mlir(ty).to_string()
}

/// A type in MLIR's syntax.
struct Mlir(ValueType);

impl Display for Mlir {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            ValueType::Word | ValueType::Scalar(Scalar::Pointer) => out.write_str("!llvm.ptr"),
            ValueType::Scalar(Scalar::Bool) => out.write_str("i1"),
            ValueType::Scalar(Scalar::Float(bits)) => write!(out, "f{bits}"),
            ValueType::Scalar(Scalar::Unsigned(bits)) => write!(out, "ui{bits}"),
            ValueType::Scalar(integer) => write!(out, "i{}", 8 * integer.size()),
            ValueType::Array(element, count) => write!(
                out,
                "!llvm.array<{count} x {}>",
                Self(ValueType::Scalar(element))
            ),
            ValueType::Opaque { size, align } => {
                write!(out, "!rcir.opaque<{size}, {}>", align.min(MAX_ALIGN))
            }
        }
    }
}

/// Bytes as an MLIR string.
struct Quoted<'a>(&'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let hex = |digit: u8| char::from(b"0123456789ABCDEF"[usize::from(digit)]);
        let mut text = String::with_capacity(self.0.len());
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
                _ => text.extend(['\\', hex(byte >> 4), hex(byte & 15)]),
            }
        }
        write!(out, "\"{text}\"")
    }
}

/// Items with commas between them.
struct List<I>(I);

impl<I: Iterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, item) in self.0.clone().enumerate() {
            write!(out, "{}{item}", if index > 0 { ", " } else { "" })?;
        }
        Ok(())
    }
}
