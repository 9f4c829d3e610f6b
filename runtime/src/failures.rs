//! The failures that `RCIR_TRACE_FAIL` asks for: `NAME[:NTH][=STATUS]`, separated by commas.

use crate::status::{Error, Result};

struct Failure {
    function: String,
    /// The one call that fails, counted from 1. Without it, every call does.
    nth: Option<u64>,
    error: Error,
    calls: u64,
}

#[derive(Default)]
pub struct Failures(Vec<Failure>);

impl Failure {
    fn parse(text: &str) -> Option<Self> {
        let (target, error) = match text.split_once('=') {
            Some((target, status)) => (target, Error(status.parse().ok().filter(|&s| s != 0)?)),
            None => (text, Error::UNKNOWN),
        };
        let (function, nth) = match target.split_once(':') {
            Some((function, nth)) => (function, Some(nth.parse().ok().filter(|&n| n != 0)?)),
            None => (target, None),
        };
        Some(Self {
            function: function.into(),
            nth,
            error,
            calls: 0,
        })
    }
}

impl Failures {
    pub fn parse(text: &str) -> Option<Self> {
        let failures = text.split_terminator(',').map(Failure::parse);
        failures.collect::<Option<_>>().map(Self)
    }

    /// Counts a call of `function`, and fails if that call was chosen.
    pub fn count(&mut self, function: &str) -> Result {
        let mut result = Ok(());
        for failure in self.0.iter_mut().filter(|f| f.function == function) {
            failure.calls += 1;
            if failure.nth.is_none_or(|nth| nth == failure.calls) {
                result = Err(failure.error);
            }
        }
        result
    }
}
