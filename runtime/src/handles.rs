//! Streams and events. A handle is a number in a range that no real pointer falls in.

use crate::status::{Error, Result};

pub struct Handles {
    noun: &'static str,
    first: usize,
    /// Names of the values 0, 1, and so on, which need no creating.
    built_in: &'static [&'static str],
    alive: Vec<bool>,
}

impl Handles {
    pub fn streams() -> Self {
        let built_in = &["default", "legacy", "per-thread"];
        Self {
            noun: "stream",
            first: 0x5700 << 48,
            built_in,
            alive: Vec::new(),
        }
    }

    pub fn events() -> Self {
        Self {
            noun: "event",
            first: 0x5e00 << 48,
            built_in: &[],
            alive: Vec::new(),
        }
    }

    fn index(&self, handle: usize) -> Option<usize> {
        handle
            .checked_sub(self.first)
            .filter(|&index| index < self.alive.len())
    }

    pub fn create(&mut self) -> usize {
        self.alive.push(true);
        self.first + self.alive.len() - 1
    }

    pub fn destroy(&mut self, handle: usize) -> Result {
        let index = self.index(handle).ok_or(Error::INVALID_HANDLE)?;
        Error::INVALID_HANDLE.unless(std::mem::take(&mut self.alive[index]))
    }

    /// Refuses a destroyed handle. A made-up one passes, so that a test can follow it.
    pub fn check(&self, handle: usize) -> Result {
        Error::INVALID_HANDLE.unless(self.index(handle).is_none_or(|index| self.alive[index]))
    }

    pub fn name(&self, handle: usize) -> String {
        match (self.index(handle), self.built_in.get(handle)) {
            (Some(index), _) => format!("{}#{}", self.noun, index + 1),
            (None, Some(&name)) => name.into(),
            (None, None) => format!("{handle:#x}"),
        }
    }
}
