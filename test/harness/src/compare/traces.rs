//! Programs that use rcir's objects make the same runtime calls as one that uses clang's.

use std::process::Command;

use rcir_abi::Abi;
use rcir_harness::tool::{llvm, triple};
use rcir_harness::{Kernel, commas};

use crate::arguments::{Arguments, without_padding};
use crate::callers;
use crate::case::{Case, STYLES};

/// Larger modules are not optimised, to save time.
const MOST_KERNELS_TO_OPTIMISE: usize = 20;

pub fn compare(case: &Case, link_flags: &[String]) {
    let arguments = Arguments::random(&case.program);
    case.write("data.c", &callers::data(&case.program, &arguments));
    case.write("chevrons.cu", &callers::chevrons(case, &arguments));
    case.write("launchers.cpp", &callers::launchers(case, &arguments));
    case.write(
        "operations.mlir",
        &callers::launch_operations(case, &arguments),
    );
    case.run(
        case.clang()
            .args(["-emit-obj", "chevrons.cu", "-o", "chevrons.o"]),
    );
    let header = ["--header=kernels.h", "-o", "/dev/null"];
    case.run(case.rcir("kernels.mlir", "compact").args(header));
    case.run(driver(case).args(["-c", "-nostdlibinc", "-fno-exceptions", "launchers.cpp"]));
    case.run(
        case.clang_on_kernels()
            .args(["-emit-obj", "-o", "reference.o"]),
    );

    let machine = Machine::new(case, link_flags);
    let reference = machine.trace("reference", &["chevrons.o", "reference.o"]);
    check_arguments(case, &reference, &arguments);

    let small = case.program.kernels.len() <= MOST_KERNELS_TO_OPTIMISE;
    let levels = if small { &["-O0", "-O2"][..] } else { &["-O0"] };
    for style in STYLES {
        for level in levels {
            let check = |way: &str, input: &str, flags: &[&str], caller: &[&str]| {
                let name = format!("{way}-{style}{level}");
                let object = format!("{name}.o");
                case.run(
                    case.rcir(input, style)
                        .args([level, "-o", &object])
                        .args(flags),
                );
                let trace = machine.trace(&name, &[caller, &[&object]].concat());
                for (ours, theirs) in trace.iter().zip(&reference) {
                    assert_eq!(ours, theirs, "{name}");
                }
                assert_eq!(trace.len(), reference.len(), "{name}");
            };
            check("chevrons", "kernels.mlir", &[], &["chevrons.o"]);
            check(
                "launchers",
                "kernels.mlir",
                &["--header=kernels.h"],
                &["launchers.o"],
            );
            check("operations", "operations.mlir", &[], &[]);
        }
    }
}

/// Agreement would mean nothing if the reference showed no launches, or wrong ones.
fn check_arguments(case: &Case, trace: &[String], arguments: &Arguments) {
    let launches: Vec<_> = trace
        .iter()
        .filter_map(|line| line.split_once(" args="))
        .collect();
    assert_eq!(launches.len(), case.program.kernels.len());
    for (number, kernel) in case.program.kernels.iter().enumerate() {
        let passed = kernel
            .params
            .iter()
            .zip(&arguments.offsets[number])
            .map(|(ty, &offset)| {
                without_padding(
                    ty,
                    &arguments.bytes[offset as usize..][..ty.size() as usize],
                )
            });
        assert_eq!(launches[number].1, commas(passed), "{}", kernel.name);
    }
    let registered = trace.iter().filter(|line| line.contains("Var ")).count();
    assert_eq!(registered, case.program.variables.len());
}

/// Links and runs programs: natively with the tracing runtime, or under qemu with the recorder.
struct Machine<'a> {
    case: &'a Case,
    emulator: Option<&'static str>,
    link_flags: Vec<&'a str>,
}

impl<'a> Machine<'a> {
    fn new(case: &'a Case, trace_flags: &'a [String]) -> Self {
        let emulator = match case.abi {
            Abi::X86_64SysV => None,
            Abi::AArch64 => Some("qemu-aarch64"),
            Abi::Ppc64Le => Some("qemu-ppc64le"),
            abi => panic!("programs for {abi:?} cannot run here"),
        };
        let mut link_flags: Vec<_> = trace_flags.iter().map(String::as_str).collect();
        let mut sources = vec!["data.c"];
        if emulator.is_some() {
            case.write("recorder.c", include_str!("recorder.c"));
            sources.push("recorder.c");
            link_flags = vec!["recorder.o", "-static", "-nostdlib"];
        }
        case.run(driver(case).args(["-c", "-ffreestanding"]).args(sources));
        Self {
            case,
            emulator,
            link_flags,
        }
    }

    fn trace(&self, name: &str, objects: &[&str]) -> Vec<String> {
        let case = self.case;
        let mut link = driver(case);
        link.args(["-fuse-ld=lld", "-Wl,--fatal-warnings", "-o", name, "data.o"]);
        case.run(link.args(objects).args(&self.link_flags));

        // `env` runs a program as it is.
        let mut program = Command::new(self.emulator.unwrap_or("env"));
        let text = case.run(
            program
                .arg(format!("./{name}"))
                .env("RCIR_TRACE_FILE", "/dev/stdout"),
        );
        // Clang's shadows are internal, so its program cannot ask for their sizes.
        let lines = text.lines().filter(|line| !line.contains("GetSymbolSize"));
        let mut kernels = case.program.kernels.iter();
        let lines = lines.map(|line| match line.split_once(" args=(") {
            Some((call, args)) => {
                let kernel = kernels.next().expect("one launch for each kernel");
                format!("{call} args={}", mask_padding(kernel, args))
            }
            None => line.to_owned(),
        });
        let lines: Vec<_> = lines.collect();
        case.write(&format!("{name}.trace"), &(lines.join("\n") + "\n"));
        lines
    }
}

fn driver(case: &Case) -> Command {
    let mut clang = llvm("clang");
    clang.args(["-target", triple(case.abi)]);
    clang
}

fn mask_padding(kernel: &Kernel, args: &str) -> String {
    let args = args
        .strip_suffix(')')
        .unwrap_or_else(|| panic!("{} failed: {args}", kernel.name));
    let args = kernel.params.iter().zip(args.split(", "));
    commas(args.map(|(ty, text)| {
        let words = text.trim_matches(['{', '}']).split(' ');
        without_padding(ty, &Vec::from_iter(words.flat_map(word_bytes)))
    }))
}

/// The bytes of a number, or of digits in memory order.
fn word_bytes(word: &str) -> Vec<u8> {
    let number = word.strip_prefix("0x");
    let pairs = number.unwrap_or(word).as_bytes().chunks(2);
    let bytes: Option<Vec<_>> = pairs
        .map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok())
        .collect();
    // Stale padding can hold an address, which the tracing runtime prints as a name.
    let mut bytes = bytes.unwrap_or_else(|| vec![0; 8]);
    if number.is_some() {
        bytes.reverse();
    }
    bytes
}
