//! Passes written in Rust, and pipelines of upstream's.

use crate::{
    Failed,
    ffi::{self, string_ref},
    ir::Op,
};
use clap::{ArgAction, Args, Command, FromArgMatches};
use melior::{dialect::DialectRegistry, ir::Location};
use mlir_sys::*;
use std::{ffi::OsString, mem::ManuallyDrop, os::unix::ffi::OsStringExt, slice};

/// A transformation of a whole module.
///
/// The fields are the options. They are declared once, through clap, and serve both as
/// `--name="option=value"` in a pipeline and as flags of a command that flattens them in.
pub trait Pass: Args + FromArgMatches {
    /// The name in pipelines.
    const NAME: &'static str;
    /// One line for `--help`.
    const SUMMARY: &'static str;

    /// Adds the dialects whose operations it creates. None can be loaded while a pipeline runs.
    fn add_dialects(_registry: &DialectRegistry) {}

    /// Transforms `module`, a verified `builtin.module`.
    fn run(&self, module: Op) -> Result<(), Failed>;
}

#[repr(C)]
struct RawOption {
    name: MlirStringRef,
    help: MlirStringRef,
    is_list: bool,
    is_switch: bool,
}

#[repr(C)]
struct RawSetting {
    name: MlirStringRef,
    value: MlirStringRef,
}

#[repr(C)]
struct RawDefinition {
    name: MlirStringRef,
    help: MlirStringRef,
    options: *const RawOption,
    option_count: usize,
    add_dialects: unsafe extern "C" fn(MlirDialectRegistry),
    run: unsafe extern "C" fn(MlirOperation, *const RawSetting, usize) -> bool,
}

unsafe extern "C" {
    fn rcirRegisterPass(definition: &RawDefinition);
}

fn command<P: Pass>() -> Command {
    P::augment_args(
        Command::new(P::NAME)
            .no_binary_name(true)
            .disable_help_flag(true),
    )
}

/// `P` as a pipeline gets it when no option is given.
pub fn defaults<P: Pass>() -> P {
    let found = command::<P>().try_get_matches_from::<_, &str>([]);
    found
        .and_then(|found| P::from_arg_matches(&found))
        .expect("no option of a pass is required")
}

/// Makes `P` known to textual pipelines. Call it once for each pass.
pub fn register<P: Pass>() {
    let forever = |text: String| string_ref(text.leak());
    let options: Vec<_> = command::<P>()
        .get_arguments()
        .map(|option| RawOption {
            name: forever(option.get_long().expect("a pass option is long").to_owned()),
            help: forever(
                option
                    .get_help()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            ),
            is_list: matches!(option.get_action(), ArgAction::Append),
            is_switch: !option.get_action().takes_values(),
        })
        .collect();
    let definition = RawDefinition {
        name: string_ref(P::NAME),
        help: string_ref(P::SUMMARY),
        option_count: options.len(),
        options: options.leak().as_ptr(),
        add_dialects: add_dialects::<P>,
        run: run::<P>,
    };
    // SAFETY: all that the definition points at lives forever.
    unsafe { rcirRegisterPass(&definition) }
}

unsafe extern "C" fn add_dialects<P: Pass>(registry: MlirDialectRegistry) {
    // SAFETY: melior's registry is this one pointer, and stays the caller's.
    let registry: ManuallyDrop<DialectRegistry> = unsafe { std::mem::transmute(registry) };
    P::add_dialects(&registry);
}

unsafe extern "C" fn run<P: Pass>(
    module: MlirOperation,
    settings: *const RawSetting,
    count: usize,
) -> bool {
    // SAFETY: the bridge passes a live module and `count` settings, all valid for this call.
    let (module, settings) =
        unsafe { (Op::from_raw(module), slice::from_raw_parts(settings, count)) };
    // SAFETY: as above.
    let texts = settings
        .iter()
        .map(|it| unsafe { (ffi::bytes(it.name), ffi::bytes(it.value)) });
    configure::<P>(texts, module.location())
        .and_then(|pass| pass.run(module))
        .is_ok()
}

fn configure<'a, P: Pass>(
    settings: impl Iterator<Item = (&'a [u8], &'a [u8])>,
    location: Location,
) -> Result<P, Failed> {
    let command = command::<P>();
    let is_switch = |name: &[u8]| {
        let mut switches = command
            .get_arguments()
            .filter(|it| !it.get_action().takes_values());
        switches.any(|switch| switch.get_long().map(str::as_bytes) == Some(name))
    };
    let flags: Vec<_> = settings
        .filter_map(|(name, value)| match value {
            b"false" if is_switch(name) => None,
            b"" | b"true" if is_switch(name) => Some([b"--", name].concat()),
            _ => Some([b"--", name, b"=", value].concat()),
        })
        .map(OsString::from_vec)
        .collect();
    command
        .try_get_matches_from(flags)
        .and_then(|found| P::from_arg_matches(&found))
        .map_err(|error| {
            let message = error.to_string();
            let message = message.trim_start_matches("error: ").trim_end();
            Failed::at(
                location,
                format_args!("in the options of '{}': {message}", P::NAME),
            )
        })
}

/// Runs a textual pipeline of registered passes, such as `cse,func.func(canonicalize)`, on `op`.
/// The result is verified only at the end.
pub fn run_pipeline(op: Op, pipeline: &str) -> Result<(), Failed> {
    let mut complaint = Vec::new();
    // SAFETY: the manager lives only in this block, and the strings for each call.
    let ran = unsafe {
        let manager = mlirPassManagerCreateOnOperation(op.cx().to_raw(), string_ref(op.name()));
        mlirPassManagerEnableVerifier(manager, false);
        let passes = mlirPassManagerGetAsOpPassManager(manager);
        let parsed = ffi::with_callback(
            |piece| complaint.extend_from_slice(piece),
            |callback, data| {
                mlirOpPassManagerAddPipeline(passes, string_ref(pipeline), Some(callback), data)
            },
        );
        let ran = parsed.value != 0 && mlirPassManagerRunOnOp(manager, op.to_raw()).value != 0;
        mlirPassManagerDestroy(manager);
        ran
    };
    match ran {
        true => op.verify(),
        false if complaint.is_empty() => Err(Failed),
        false => Err(Failed::at(
            op.location(),
            String::from_utf8_lossy(&complaint),
        )),
    }
}
