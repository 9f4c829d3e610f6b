//! An orderly end where no check can come first: MLIR's bytecode reader trusts much of what it
//! reads, and LLVM aborts on some errors. The process says so, removes its temporary files, and
//! exits with status 1.

use libc::{SIG_DFL, SIG_IGN, c_char, c_int};
use std::{
    cell::Cell,
    ffi::{CStr, CString},
    mem,
    os::unix::ffi::OsStrExt,
    path::Path,
    ptr,
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

const CRASHES: [c_int; 7] = [
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGFPE,
    libc::SIGTRAP,
    libc::SIGABRT,
    libc::SIGPROF,
];
const INTERRUPTS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);
static INPUT: OnceLock<String> = OnceLock::new();
static TEMPORARIES: Mutex<Vec<CString>> = Mutex::new(Vec::new());

/// A message more exact than the usual one, as whole lines.
pub struct Blame<'a> {
    /// For a fatal error, given LLVM's reason.
    pub fatal: &'a dyn Fn(&str) -> String,
    /// For a crash, after which nothing can be computed.
    pub crash: &'a str,
}

thread_local! {
    static BLAME: Cell<*const Blame<'static>> = const { Cell::new(ptr::null()) };
}

impl Blame<'_> {
    /// Answers for this thread while it does `work`.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(*const Blame<'static>);
        impl Drop for Restore {
            fn drop(&mut self) {
                BLAME.set(self.0);
            }
        }
        let _restore = Restore(BLAME.replace(ptr::from_ref(self).cast()));
        work()
    }
}

/// Takes over the process's crashes and interrupts. It is for programs, not for libraries.
pub fn install() {
    IS_INSTALLED.store(true, Ordering::Relaxed);
    // SAFETY: the handlers call only what is safe in a signal handler, and `action` is plain data.
    unsafe {
        llvm_sys::error_handling::LLVMInstallFatalErrorHandler(Some(on_fatal_error));
        let mut action: libc::sigaction = mem::zeroed();
        // Rust's runtime has given each of its threads a second stack.
        action.sa_flags = libc::SA_ONSTACK;
        action.sa_sigaction = on_crash as *const () as usize;
        for signal in CRASHES {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        for signal in INTERRUPTS {
            if libc::signal(signal, on_interrupt as *const () as usize) == SIG_IGN {
                libc::signal(signal, SIG_IGN);
            }
        }
        // A write past the limit on a file's size then fails like any other.
        libc::signal(libc::SIGXFSZ, SIG_IGN);
    }
}

/// Names the input in the message. The first name stays.
pub fn blame(input: &str) {
    INPUT.get_or_init(|| format!("{input}: "));
}

/// Gives the bytecode reader so many seconds of processor time from now, or for 0 lifts the limit.
pub(crate) extern "C" fn limit_reading(seconds: u32) {
    if IS_INSTALLED.load(Ordering::Relaxed) {
        // SAFETY: `timer` is plain data, and `install` has set the signal's handler.
        unsafe {
            let mut timer: libc::itimerval = mem::zeroed();
            timer.it_value.tv_sec = seconds.into();
            libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut());
        }
    }
}

/// Has `path` removed if the process ends without running destructors. Paths go in reverse order,
/// so name a folder before its files.
pub fn remove_on_crash(path: &Path) {
    if let (Ok(mut paths), Ok(path)) = (
        TEMPORARIES.lock(),
        CString::new(path.as_os_str().as_bytes()),
    ) {
        paths.push(path);
    }
}

fn remove_temporaries() {
    for path in TEMPORARIES.try_lock().iter().flat_map(|it| it.iter().rev()) {
        // SAFETY: it is a C string.
        _ = unsafe { libc::unlink(path.as_ptr()) == 0 || libc::rmdir(path.as_ptr()) == 0 };
    }
}

/// Allocates nothing and takes no lock, since the heap may be what broke.
fn fail(message: &[u8]) -> ! {
    let input = INPUT.get().map_or("", String::as_str);
    exit_with(&[input.as_bytes(), b"error: ", message, b"\n"])
}

fn exit_with(pieces: &[&[u8]]) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_ENDING.swap(true, Ordering::Relaxed) {
        // Another thread has spoken, and is about to end the process.
        std::thread::sleep(Duration::from_secs(1));
    }
    for piece in pieces {
        // SAFETY: the pointer and the length are a slice's.
        unsafe { libc::write(libc::STDERR_FILENO, piece.as_ptr().cast(), piece.len()) };
    }
    remove_temporaries();
    // SAFETY: it skips destructors, which may be unsafe by now.
    unsafe { libc::_exit(1) }
}

extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string.
    let reason = unsafe { CStr::from_ptr(reason) }
        .to_bytes()
        .trim_ascii_end();
    // SAFETY: the pointer is set only while `during` borrows its target.
    match unsafe { BLAME.get().as_ref() } {
        Some(blame) => exit_with(&[(blame.fatal)(&String::from_utf8_lossy(reason)).as_bytes()]),
        None => fail(reason),
    }
}

extern "C" fn on_crash(signal: c_int) {
    // SAFETY: as in `on_fatal_error`.
    if let Some(blame) = unsafe { BLAME.get().as_ref() } {
        exit_with(&[blame.crash.as_bytes()]);
    }
    fail(match signal {
        libc::SIGABRT => b"cannot go on: the input is damaged, or needs more memory than there is",
        libc::SIGPROF => {
            b"cannot go on: the bytecode is damaged or nested too deeply to read in time"
        }
        _ => b"cannot go on: the input is damaged or nested too deeply, or this is a bug in rcir",
    })
}

extern "C" fn on_interrupt(signal: c_int) {
    remove_temporaries();
    // SAFETY: the process then ends by the signal, as its parent expects.
    unsafe {
        libc::signal(signal, SIG_DFL);
        libc::raise(signal);
    }
}
