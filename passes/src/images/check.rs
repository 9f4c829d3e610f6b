//! `--check-images`

use super::{nearest::nearest, runtime_of, stored::Stored};
use rcir_abi::CType;
use rcir_dialect::{Image, ImageSource, Kernel, Linkage, Program, Runtime, Variable, VariableKind};
use rcir_image::{self as found, Initial, Kind, Scalar, Space};
use rcir_support::{Diagnostic, Failed, OrReport, ir::Op, pass::Pass};
use rustc_hash::FxHashMap;
use std::iter::zip;

/// A wrong image makes every declaration wrong, and each report costs a search.
const MAX_REPORTS: usize = 20;

/// Compares each declared kernel and variable with its image.
#[derive(clap::Args, Default)]
pub struct CheckImages {}

impl Pass for CheckImages {
    const NAME: &'static str = "check-images";
    const SUMMARY: &'static str = "Check kernels and variables against their images";

    fn run(&self, module: Op) -> Result<(), Failed> {
        module
            .inner_modules()
            .try_for_each(|inner| self.run(inner))?;
        let program = Program::read(module);
        let failures = program
            .images
            .iter()
            .filter(|image| check(&program, image).is_err());
        if failures.count() == 0 {
            Ok(())
        } else {
            Err(Failed)
        }
    }
}

fn check(program: &Program, image: &Image) -> Result<(), Failed> {
    let Some(stored) = Stored::of(image)? else {
        return Ok(());
    };
    let parts = read(image, &stored).or_report(image.op.location())?;
    let mut checker = Checker {
        name: &stored.name,
        parts: &parts,
        errors: 0,
        warnings: 0,
    };
    if !image.relocatable && parts.iter().any(|part| part.relocatable) {
        let message =
            "holds relocatable code, which needs a device link, but is not declared 'relocatable'";
        checker.warn(image.op, || format!("{} {message}", stored.name));
    }
    if !parts.is_empty() && !parts.iter().any(|part| part.kind.is_readable()) {
        let kind = parts[0].kind.name();
        checker.warn(image.op, || {
            format!(
                "{} is not checked: rcir does not read its '{kind}' code",
                stored.name
            )
        });
        return Ok(());
    }

    let kernels = Index::new(&parts, |part| &part.kernels, |kernel| &kernel.name);
    for kernel in image.kernels.iter().map(|&index| &program.kernels[index]) {
        if kernel.linkage != Some(Linkage::Extern) {
            let subject = Subject {
                op: kernel.op,
                noun: "kernel",
                name: kernel.device_name,
            };
            checker.check(&subject, &kernels, |found| compare_kernel(kernel, found));
        }
    }
    let variables = Index::new(&parts, |part| &part.variables, |variable| &variable.name);
    for variable in image
        .variables
        .iter()
        .map(|&index| &program.variables[index])
    {
        if variable.linkage != Some(Linkage::Extern) {
            let subject = Subject {
                op: variable.op,
                noun: "variable",
                name: variable.device_name,
            };
            checker.check(&subject, &variables, |found| {
                compare_variable(variable, image.runtime, found)
            });
        }
    }
    checker.finish(image.op)
}

/// What the runtime would find in the image: one part for each architecture.
fn read(image: &Image, Stored { bytes, name }: &Stored) -> Result<Vec<found::Image>, String> {
    let mut bytes: &[u8] = bytes;
    let joined;
    if let ImageSource::File { before, after, .. } = image.source
        && !(before.is_empty() && after.is_empty())
        && !is_packed(bytes, before, after)
    {
        joined = [before, bytes, after].concat();
        bytes = &joined;
    }
    if let Some(format) = rcir_image::identify(bytes) {
        let (found, declared) = (format.description(), image.runtime);
        match runtime_of(format) {
            Some(runtime) if runtime == declared => {}
            Some(runtime) => {
                return Err(format!(
                    "{name} is {found}, for '{runtime}', but is declared for '{declared}'"
                ));
            }
            None => {
                return Err(format!(
                    "{name} is {found}, which the '{declared}' runtime cannot load"
                ));
            }
        }
    }
    rcir_image::read_first(bytes).map_err(|error| format!("cannot use {name}: {error}"))
}

/// Whether `before` and `after` are just what `--pack-images` puts around `bare`.
fn is_packed(bare: &[u8], before: &[u8], after: &[u8]) -> bool {
    let packed = rcir_image::pack(bare).ok().flatten();
    packed.is_some_and(|it| {
        it.header == before && it.payload.len() == bare.len() && after == vec![0; it.padding]
    })
}

/// The kernels, or the variables, of each readable part.
struct Index<'a, T>(Vec<(&'a found::Image, FxHashMap<&'a str, &'a T>)>);

impl<'a, T> Index<'a, T> {
    fn new(
        parts: &'a [found::Image],
        items: fn(&found::Image) -> &Vec<T>,
        name: fn(&T) -> &String,
    ) -> Self {
        let by_name = |part| {
            items(part)
                .iter()
                .map(|item| (name(item).as_str(), item))
                .collect()
        };
        let readable = parts.iter().filter(|part| part.kind.is_readable());
        Self(readable.map(|part| (part, by_name(part))).collect())
    }

    /// The architectures that have `name`, or those that lack it.
    fn arches(&self, name: &str, has: bool) -> String {
        let chosen = self
            .0
            .iter()
            .filter(|(_, items)| items.contains_key(name) == has);
        chosen
            .map(|(part, _)| arch(part))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn nearest(&self, name: &str) -> Option<&'a str> {
        let mut names: Vec<_> = self
            .0
            .iter()
            .flat_map(|(_, items)| items.keys().copied())
            .collect();
        names.sort_unstable();
        names.dedup();
        nearest(name, names.into_iter())
    }
}

fn arch(part: &found::Image) -> String {
    let suffix = if part.kind == Kind::Ptx { " PTX" } else { "" };
    format!("{}{suffix}", part.arch.escape_debug())
}

/// A declaration.
struct Subject<'c> {
    op: Op<'c>,
    noun: &'static str,
    name: &'c str,
}

/// How a declaration differs from the image. The message puts "here" and the image after each.
struct Difference {
    is_error: bool,
    declared: String,
    found: String,
}

impl Difference {
    fn error(declared: String, found: String) -> Option<Self> {
        Some(Self {
            is_error: true,
            declared,
            found,
        })
    }

    fn warning(declared: String, found: String) -> Option<Self> {
        Some(Self {
            is_error: false,
            declared,
            found,
        })
    }
}

struct Checker<'a> {
    name: &'a str,
    parts: &'a [found::Image],
    errors: usize,
    warnings: usize,
}

impl Checker<'_> {
    fn check<T>(
        &mut self,
        subject: &Subject,
        index: &Index<T>,
        compare: impl Fn(&T) -> Option<Difference>,
    ) {
        let (&Subject { op, noun, name }, image) = (subject, self.name);
        let (mut present, mut doubt) = (0, None);
        let describe = |part,
                        Difference {
                            declared, found, ..
                        }| {
            format!(
                "{noun} '{name}' {declared} here, but {found} in {image} ({})",
                arch(part)
            )
        };
        for (part, items) in &index.0 {
            let Some(item) = items.get(name) else {
                continue;
            };
            present += 1;
            match compare(item) {
                Some(difference) if difference.is_error => {
                    return self.error(op, || describe(part, difference));
                }
                Some(difference) => doubt = doubt.or(Some((part, difference))),
                None => {}
            }
        }
        if let Some((part, difference)) = doubt {
            self.warn(op, || describe(part, difference));
        }
        let missing = || match index.nearest(name) {
            Some(nearest) => format!(
                "{noun} '{name}' is not in {image}; did you mean '{}'?",
                nearest.escape_debug()
            ),
            None => format!("{noun} '{name}' is not in {image}, which has no {noun}s"),
        };
        match present {
            0 if index.0.len() == self.parts.len() => self.error(op, missing),
            0 => self.warn(op, || {
                format!("{noun} '{name}' is not in those parts of {image} that rcir can read")
            }),
            _ if present < index.0.len() => self.warn(op, || {
                let (with, without) = (index.arches(name, true), index.arches(name, false));
                format!("{noun} '{name}' is in {image} only for {with}, and not for {without}")
            }),
            _ => {}
        }
    }

    fn error(&mut self, op: Op, message: impl FnOnce() -> String) {
        self.errors += 1;
        if self.errors <= MAX_REPORTS {
            Failed::at(op.location(), message());
        }
    }

    fn warn(&mut self, op: Op, message: impl FnOnce() -> String) {
        self.warnings += 1;
        if self.warnings <= MAX_REPORTS {
            Diagnostic::new(op.location(), message()).warning();
        }
    }

    fn finish(self, op: Op) -> Result<(), Failed> {
        let more = |count: usize, what| {
            let message = format_args!(
                "{} more {what} about {} are not shown",
                count - MAX_REPORTS,
                self.name
            );
            Diagnostic::new(op.location(), message)
        };
        if self.warnings > MAX_REPORTS {
            more(self.warnings, "warnings").warning();
        }
        match self.errors {
            0 => Ok(()),
            1..=MAX_REPORTS => Err(Failed),
            _ => Err(more(self.errors, "errors").error()),
        }
    }
}

fn compare_kernel(declared: &Kernel, found: &found::Kernel) -> Option<Difference> {
    let params = &declared.signature.params;
    if params.len() != found.params.len() {
        return Difference::error(
            format!("takes {}", describe_sizes(params.iter().map(CType::size))),
            describe_sizes(found.params.iter().map(|param| param.size)),
        );
    }
    let (mut end, mut doubt) = (0, None);
    for (index, (ty, param)) in zip(params, &found.params).enumerate() {
        let (offset, size) = (found.next_offset(end, ty.align()), ty.size());
        end = offset + size;
        let takes = || {
            format!(
                "takes parameter #{index} as '{}'",
                declared.signature.types[index]
            )
        };
        if (offset, size) != (param.offset, param.size) {
            return Difference::error(
                format!("{} of {} at offset {offset}", takes(), count(size, "byte")),
                format!("{} at offset {}", count(param.size, "byte"), param.offset),
            );
        }
        if let Some(stated) = param
            .ty
            .filter(|&stated| mixes_float_and_integer(ty, stated))
        {
            doubt = doubt.or_else(|| Difference::warning(takes(), format!("as '{stated}'")));
        }
    }
    doubt
}

fn mixes_float_and_integer(declared: &CType, stated: Scalar) -> bool {
    match (declared, stated) {
        (_, Scalar::Bits(_)) | (CType::Float(_), Scalar::Float(_)) => false,
        (CType::Float(_), _) => declared.size() > 2,
        (CType::Int { .. } | CType::Pointer, Scalar::Float(bits)) => bits > 16,
        _ => false,
    }
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn describe_sizes(sizes: impl Iterator<Item = u64>) -> String {
    let sizes: Vec<_> = sizes.map(|size| size.to_string()).collect();
    match sizes.len() {
        0 => "no parameters".to_owned(),
        len => format!(
            "{} (of {} bytes)",
            count(len as u64, "parameter"),
            sizes.join(", ")
        ),
    }
}

fn compare_variable(
    declared: &Variable,
    runtime: Runtime,
    found: &found::Variable,
) -> Option<Difference> {
    // The host's side of these has nothing to do with the device's.
    if matches!(declared.kind, VariableKind::Surface | VariableKind::Texture) {
        return None;
    }
    let is_managed = declared.kind == VariableKind::Managed;
    if is_managed != (found.space == Space::Managed) {
        return Difference::error(
            format!("is '{}'", declared.kind),
            format!("'{}'", found.space.name()),
        );
    }
    if declared.ty.size() != found.size {
        let size = count(declared.ty.size(), "byte");
        return Difference::error(
            format!("is '{}' of {size}", declared.declared_type),
            count(found.size, "byte"),
        );
    }
    // The HIP runtime takes the initial value from the host.
    if is_managed
        && runtime == Runtime::Hip
        && !declared.has_value()
        && found.initial != Initial::Bytes(Vec::new())
    {
        return Difference::warning("starts at zero".to_owned(), "with another value".to_owned());
    }
    None
}
