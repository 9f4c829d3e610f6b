//! What every entry point does: take the lock, do its work, print one line, keep the status.

use crate::failures::Failures;
use crate::handles::Handles;
use crate::regions::Regions;
use crate::registry::Registry;
use crate::status::{Error, Result};
use std::cell::Cell;
use std::env;
use std::fs::File;
use std::io::{Write, stderr};
use std::sync::{LazyLock, Mutex, PoisonError};

/// Adds formatted words to the line of a call.
macro_rules! say {
    ($call:ident, $($format:tt)+) => {{
        let words = format!($($format)+);
        $call.words.push(words);
    }};
}

/// Exports each body under all of its names, as a C function that returns a status.
/// Where the vendor's function returns nothing, callers never look at it.
macro_rules! entry_points {
    ($([$($name:ident),+] $parameters:tt |$call:ident| $body:block)*) => {$($(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name $parameters -> i32 {
            $crate::call::run(stringify!($name), |$call| $body)
        }
    )+)*};
}

/// The runtime's state, and the call in progress.
pub struct Call {
    pub function: &'static str,
    pub words: Vec<String>,
    /// Print the line only if the call fails.
    pub quiet: bool,
    pub registry: Registry,
    pub regions: Regions,
    pub streams: Handles,
    pub events: Handles,
    failures: Failures,
    output: Box<dyn Write + Send>,
}

// Statics are never dropped, and the thread's cell has no destructor, so both serve exit handlers.
static STATE: LazyLock<Mutex<Call>> = LazyLock::new(|| Mutex::new(Call::from_environment()));

thread_local! {
    pub static LAST_ERROR: Cell<i32> = const { Cell::new(0) };
}

fn stop(message: &str) -> ! {
    eprintln!("librcir_trace: error: {message}");
    // SAFETY: always safe. Exit handlers would call back into the half-made state.
    unsafe { libc::_exit(1) }
}

fn open_output() -> Box<dyn Write + Send> {
    let Some(path) = env::var_os("RCIR_TRACE_FILE") else {
        return Box::new(stderr());
    };
    match File::options().append(true).create(true).open(&path) {
        Ok(file) => Box::new(file),
        Err(error) => stop(&format!("cannot write '{}': {error}", path.display())),
    }
}

impl Call {
    fn from_environment() -> Self {
        let failures = env::var("RCIR_TRACE_FAIL").unwrap_or_default();
        Self {
            function: "",
            words: Vec::new(),
            quiet: false,
            registry: Registry::default(),
            regions: Regions::default(),
            streams: Handles::streams(),
            events: Handles::events(),
            failures: Failures::parse(&failures).unwrap_or_else(|| {
                stop(&format!(
                    "RCIR_TRACE_FAIL is '{failures}', not a list of NAME[:NTH][=STATUS]"
                ))
            }),
            output: open_output(),
        }
    }

    pub fn is_hip(&self) -> bool {
        self.function.trim_start_matches('_').starts_with("hip")
    }

    /// Names the stream that the call works on.
    pub fn on_stream(&mut self, stream: usize) -> Result {
        say!(self, "stream={}", self.streams.name(stream));
        self.streams.check(stream)
    }

    fn print(&mut self) {
        let line = self.words.join(" ") + "\n";
        // A closed trace must not change what the program does.
        let _ = self.output.write_all(line.as_bytes());
    }
}

/// Runs the body of the entry point `function`, and gives its status.
pub fn run(function: &'static str, body: impl FnOnce(&mut Call) -> Result) -> i32 {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library's own stream. This keeps the program's output in order with ours.
    unsafe { libc::fflush(stdout) };

    let call = &mut *STATE.lock().unwrap_or_else(PoisonError::into_inner);
    (call.function, call.words, call.quiet) = (function, vec![function.into()], false);
    let Err(error @ Error(status)) = call.failures.count(function).and_then(|()| body(call)) else {
        if !call.quiet {
            call.print();
        }
        return 0;
    };
    say!(call, "-> {status} ({})", error.message().to_string_lossy());
    call.print();
    LAST_ERROR.set(status);
    status
}

/// Stores a result through an out-parameter.
pub fn give<T>(out: Option<&mut T>, value: T) -> Result {
    *out.ok_or(Error::INVALID_VALUE)? = value;
    Ok(())
}
