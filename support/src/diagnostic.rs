//! Located errors and warnings.

use crate::ffi::string_ref;
use melior::ir::Location;
use mlir_sys::{MlirLocation, MlirStringRef};
use std::{fmt::Display, io::Write};

#[repr(C)]
struct RawNote(MlirLocation, MlirStringRef);

unsafe extern "C" {
    fn rcirEmitDiagnostic(
        location: MlirLocation,
        is_error: bool,
        message: MlirStringRef,
        notes: *const RawNote,
        note_count: usize,
    );
}

/// Unlike `eprintln!` it does not panic when standard error is closed or full, and writes once.
fn print_line(line: impl Display) {
    _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A failure that the user has already been told about.
#[derive(thiserror::Error, Clone, Copy, Debug, PartialEq, Eq)]
#[error("failed, for the reason reported above")]
pub struct Failed;

impl Failed {
    /// Prints an error that belongs to no file.
    pub fn plain(message: impl Display) -> Self {
        print_line(format_args!("error: {message}"));
        Self
    }

    /// Prints an error that belongs to a whole file.
    pub fn in_file(file: impl Display, message: impl Display) -> Self {
        print_line(format_args!("{file}: error: {message}"));
        Self
    }

    /// Reports an error at a place in the input.
    pub fn at(location: Location, message: impl Display) -> Self {
        Diagnostic::new(location, message).error()
    }
}

/// A message at a place in the input, with notes at other places.
#[must_use = "a diagnostic shows only through `error` or `warning`"]
pub struct Diagnostic<'c> {
    location: Location<'c>,
    message: String,
    notes: Vec<(Location<'c>, String)>,
}

impl<'c> Diagnostic<'c> {
    /// Starts a diagnostic.
    pub fn new(location: Location<'c>, message: impl Display) -> Self {
        Self {
            location,
            message: message.to_string(),
            notes: Vec::new(),
        }
    }

    /// Adds a note.
    pub fn note(mut self, location: Location<'c>, message: impl Display) -> Self {
        self.notes.push((location, message.to_string()));
        self
    }

    /// Reports it as an error.
    pub fn error(self) -> Failed {
        self.emit(true);
        Failed
    }

    /// Reports it as a warning.
    pub fn warning(self) {
        self.emit(false);
    }

    fn emit(&self, is_error: bool) {
        let notes: Vec<_> = self
            .notes
            .iter()
            .map(|(at, text)| RawNote(at.to_raw(), string_ref(text)))
            .collect();
        let (location, message) = (self.location.to_raw(), string_ref(&self.message));
        // SAFETY: the strings and the notes outlive the call, which copies them.
        unsafe { rcirEmitDiagnostic(location, is_error, message, notes.as_ptr(), notes.len()) }
    }
}

/// Gives a place to an error that has none.
pub trait OrReport<T> {
    /// Reports the error, if any, at `location`.
    fn or_report(self, location: Location) -> Result<T, Failed>;
}

impl<T, E: Display> OrReport<T> for Result<T, E> {
    fn or_report(self, location: Location) -> Result<T, Failed> {
        self.map_err(|error| Failed::at(location, error))
    }
}
