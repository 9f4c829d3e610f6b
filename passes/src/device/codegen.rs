//! From one module of LLVM IR to the images for one architecture. Nothing here touches MLIR.

use super::{
    arch::Vendor,
    interface::space_keyword,
    link,
    problem::{Places, Problem, Problems, as_it_is},
    program,
    ptx::PtxVersion,
    target::Target,
    toolkit::{Toolkits, filter},
};
use rcir_support::llvm::{FileKind, Global, Parcel};
use std::sync::Arc;

/// One module for one architecture.
pub struct Job {
    pub code: Parcel,
    pub target: Target,
    pub level: u8,
    pub places: Arc<Places<String>>,
}

/// What a job made.
pub struct Compiled {
    /// A cubin and its PTX, PTX alone, or a code object.
    pub images: Vec<Vec<u8>>,
    pub ptx: Option<PtxVersion>,
    pub variables: Vec<Variable>,
}

/// A variable that the host can reach.
pub struct Variable {
    pub name: String,
    /// Its type as MLIR text, which for an aggregate is just its bytes.
    pub ty: String,
    pub space: &'static str,
}

impl Variable {
    fn of(global: Global) -> Option<Self> {
        let space = space_keyword(global.address_space()).filter(|_| global.is_exported())?;
        let ty = if link::is_aggregate(global) {
            format!("!llvm.array<{} x i8>", global.size())
        } else {
            global.value_type()
        };
        Some(Self {
            name: global.name(),
            ty,
            space,
        })
    }
}

impl Job {
    pub fn run(self, toolkits: &Toolkits) -> Result<Compiled, Problems> {
        let Self {
            code,
            target,
            level,
            places,
        } = self;
        let task = format!("compile for '{}'", target.arch);
        code.open(|module| {
            places.guard(&task, as_it_is, || {
                let vendor = target.arch.vendor();
                let libraries = program::complete(&module, &target, toolkits)?;
                let ptx = target.ptx_version(&libraries, toolkits);
                let machine = target.machine(ptx, level)?;
                machine.optimize(
                    &module,
                    &format!(
                        "globaldce,default<O{level}>{}",
                        if level == 0 { ",globaldce" } else { "" }
                    ),
                )?;
                link::check_complete(&module, vendor, &libraries)?;
                let variables = module.variables().filter_map(Variable::of).collect();

                let intrinsics = module.functions().filter(|it| it.is_intrinsic());
                let users: Vec<_> = intrinsics
                    .filter_map(|it| Some((it.name(), it.user()?.name())))
                    .collect();
                let explain = |reason: &str| explain(reason, &users, ptx);
                let kind = if vendor == Vendor::Nvidia {
                    FileKind::Assembly
                } else {
                    FileKind::Object
                };
                let code = places
                    .guard(&task, explain, || machine.compile(&module, kind))
                    .map_err(|reason| {
                        let problem = explain(&reason);
                        Problem {
                            message: format!("cannot {task}: {}", problem.message),
                            ..problem
                        }
                    })?;
                let images = match vendor {
                    Vendor::Nvidia if target.arch.needs_ptxas() => {
                        vec![assemble(&code, &target, level, toolkits)?, code]
                    }
                    Vendor::Nvidia => vec![code],
                    Vendor::Amd => vec![link_code_object(&code, toolkits)?],
                };
                Ok(Compiled {
                    images,
                    ptx,
                    variables,
                })
            })
        })
    }
}

/// Finds the function that the code generator's complaint is about. `users` has one for each intrinsic.
fn explain(reason: &str, users: &[(String, String)], ptx: Option<PtxVersion>) -> Problem {
    let reason = reason.trim_start_matches("<unknown>:0:0: ");
    let first_line = reason.lines().next().unwrap_or_default();
    let word_after = |marker: &str| {
        reason
            .split_once(marker)
            .and_then(|(_, rest)| rest.split([' ', '\n', '\'']).next())
    };
    let intrinsic = word_after("intrinsic %");
    let user = intrinsic
        .and_then(|name| users.iter().find(|it| it.0.starts_with(name)))
        .map(|it| it.1.as_str());
    let function = user
        .or_else(|| {
            ["In function: ", "in function '", "in function "]
                .into_iter()
                .find_map(word_after)
        })
        .map(str::to_owned);
    let Some(node) = first_line.strip_prefix("Cannot select: ") else {
        return Problem::at(function, first_line.to_owned());
    };
    // A node reads `0x1234: f64 = fsin 0x5678`.
    let what = intrinsic
        .or_else(|| node.split_once(" = ")?.1.split([' ', '<']).next())
        .unwrap_or(node);
    let problem = Problem::at(function, format!("it has no instruction for '{what}'"));
    match ptx {
        Some(ptx) if ptx < PtxVersion::NEWEST => problem.note(format!(
            "a newer --arch may have one, or a --ptx-version above {ptx}"
        )),
        _ => problem.note("a newer --arch may have one".to_owned()),
    }
}

fn assemble(
    ptx: &[u8],
    target: &Target,
    level: u8,
    toolkits: &Toolkits,
) -> Result<Vec<u8>, Problems> {
    // ptxas has its default, 3, whenever there is optimisation at all, as under clang and nvcc.
    let level = if level == 0 { "-O0" } else { "-O3" };
    let arguments = [
        "-arch",
        &target.arch.chip,
        level,
        "/dev/stdin",
        "-o",
        "/dev/stdout",
    ];
    Ok(filter(&toolkits.ptxas()?, &arguments, ptx)
        .map_err(|printed| blame_function(&printed, &String::from_utf8_lossy(ptx), target))?)
}

/// Puts the first error of ptxas at the function whose PTX it is about.
fn blame_function(printed: &str, ptx: &str, target: &Target) -> Problem {
    // ptxas /dev/stdin, line 30; error   : Feature 'x' requires .target sm_90 or higher
    let complaint = printed
        .lines()
        .find(|it| it.contains("error") || it.contains("fatal"))
        .unwrap_or(printed);
    let reason = complaint
        .strip_prefix("ptxas")
        .and_then(|it| it.split_once(" : "))
        .map_or(complaint, |it| it.1);
    let message = format!("ptxas failed for '{}': {reason}", target.arch);
    let line = complaint
        .split_once(", line ")
        .and_then(|(_, rest)| rest.split_once(';')?.0.parse().ok());
    let before: Vec<_> = ptx.lines().take(line.unwrap_or(0)).collect();
    let function = before
        .iter()
        .rev()
        .find_map(|it| Some(it.split_once("// -- Begin function ")?.1))
        .or_else(|| {
            before
                .iter()
                .rev()
                .find_map(|it| it.split_once(".entry ")?.1.split('(').next())
        });
    let problem = Problem::at(
        function.or(reason.split('\'').nth(1)).map(str::to_owned),
        message,
    );
    match before.last() {
        Some(line) => problem.note(format!(
            "in this PTX: {}",
            Vec::from_iter(line.split_whitespace()).join(" ")
        )),
        None => problem,
    }
}

fn link_code_object(object: &[u8], toolkits: &Toolkits) -> Result<Vec<u8>, String> {
    let arguments = [
        "-shared",
        "--no-undefined",
        "--threads=1",
        "/dev/stdin",
        "-o",
        "-",
    ];
    filter(&toolkits.lld()?, &arguments, object)
        .map_err(|printed| format!("ld.lld failed: {printed}"))
}
