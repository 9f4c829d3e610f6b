//! mlir-opt's own driver, so that every one of its flags means the same here.

use crate::{
    Failed, Source,
    ffi::{self, Callback, string_ref},
    last_resort,
};
use melior::dialect::DialectRegistry;
use mlir_sys::{MlirDialectRegistry, MlirStringRef};
use std::{
    ffi::{CString, OsStr, OsString, c_char, c_int, c_void},
    io,
    os::unix::ffi::OsStrExt,
    path::PathBuf,
};

unsafe extern "C" {
    fn rcirOptParseFlags(
        argc: c_int,
        argv: *const *const c_char,
        overview: MlirStringRef,
        version: MlirStringRef,
        registry: MlirDialectRegistry,
        on_path: Callback,
        paths: *mut c_void,
    );
    safe fn rcirOptReadsInput() -> bool;
    fn rcirOptRun(
        name: MlirStringRef,
        text: MlirStringRef,
        registry: MlirDialectRegistry,
        limit_reading: extern "C" fn(u32),
        on_output: Callback,
        output: *mut c_void,
    ) -> bool;
}

/// A parsed mlir-opt command line. LLVM keeps the flags in statics, so a process has one.
pub struct OptCommand {
    /// The input file, unless the flags only ask for a list of dialects or passes.
    pub input: Option<PathBuf>,
    /// The output file.
    pub output: PathBuf,
    registry: DialectRegistry,
}

impl OptCommand {
    /// Parses `args`, the program's name first. Exits for `--help`, `--version` and a bad flag.
    pub fn parse(
        args: &[OsString],
        overview: &str,
        version: &str,
        registry: DialectRegistry,
    ) -> Self {
        // LLVM goes on pointing into the arguments.
        let argv: Vec<_> = args
            .iter()
            .map(|arg| CString::new(arg.as_bytes()).expect("an argument has no NUL"))
            .map(|arg| arg.into_raw().cast_const())
            .collect();
        let mut paths = Vec::new();
        let receive = |path: &[u8]| paths.push(PathBuf::from(OsStr::from_bytes(path)));
        let (overview, version) = (string_ref(overview), string_ref(version));
        // SAFETY: the arguments live forever, and the rest for the call.
        ffi::with_callback(receive, |on_path, paths| unsafe {
            let (argc, registry) = (argv.len() as c_int, registry.to_raw());
            rcirOptParseFlags(
                argc,
                argv.as_ptr(),
                overview,
                version,
                registry,
                on_path,
                paths,
            );
        });
        let [input, output] = paths.try_into().expect("the bridge gives two paths");
        Self {
            input: rcirOptReadsInput().then_some(input),
            output,
            registry,
        }
    }

    /// Parses, transforms and prints `source` as the flags say.
    pub fn run(&self, source: &Source, out: &mut dyn io::Write) -> io::Result<Result<(), Failed>> {
        let (name, registry) = (string_ref(source.name()), self.registry.to_raw());
        ffi::write_through(out, |on_output, output| {
            // SAFETY: the text ends with a NUL, and everything lives for the call.
            source.guarded(|| unsafe {
                rcirOptRun(
                    name,
                    source.text(),
                    registry,
                    last_resort::limit_reading,
                    on_output,
                    output,
                )
                .then_some(())
            })
        })
    }
}
