//! The memory that a device could reach. All of it is ordinary host memory here.

use crate::status::{Error, Result};
use memmap2::MmapMut;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Device,
    Managed,
    Pinned,
    Registered,
    Variable,
}

struct Region {
    kind: Kind,
    name: String,
    size: usize,
    /// Registered memory stays the program's own.
    _storage: Option<MmapMut>,
}

#[derive(Default)]
pub struct Regions {
    by_start: BTreeMap<usize, Region>,
    counts: BTreeMap<&'static str, usize>,
}

impl Regions {
    fn next_name(&mut self, kind: Kind) -> String {
        let noun = match kind {
            Kind::Device | Kind::Variable => "device",
            Kind::Managed => "managed",
            Kind::Pinned | Kind::Registered => "pinned",
        };
        let count = self.counts.entry(noun).or_default();
        *count += 1;
        format!("{noun}#{count}")
    }

    fn own(&mut self, kind: Kind, name: String, size: usize, mut storage: MmapMut) -> usize {
        let start = storage.as_mut_ptr().expose_provenance();
        self.by_start.insert(
            start,
            Region {
                kind,
                name,
                size,
                _storage: Some(storage),
            },
        );
        start
    }

    /// Allocates zeroed memory.
    pub fn allocate(&mut self, kind: Kind, size: usize) -> Result<usize> {
        let storage = map(size)?;
        let name = self.next_name(kind);
        Ok(self.own(kind, name, size, storage))
    }

    /// Allocates a variable that starts with the bytes of `value`, then zeros.
    pub fn allocate_variable(&mut self, name: &str, size: usize, value: &[u8]) -> Result<usize> {
        let mut storage = map(size)?;
        let given = size.min(value.len());
        storage[..given].copy_from_slice(&value[..given]);
        Ok(self.own(Kind::Variable, format!("&{name}"), size, storage))
    }

    pub fn register(&mut self, start: usize, size: usize) -> Result {
        let end = start.checked_add(size).filter(|_| start != 0 && size != 0);
        let mut before = self.by_start.range(..end.ok_or(Error::INVALID_VALUE)?);
        let is_new = before
            .next_back()
            .is_none_or(|(at, region)| at + region.size <= start);
        Error::ALREADY_REGISTERED.unless(is_new)?;
        let kind = Kind::Registered;
        let name = self.next_name(kind);
        self.by_start.insert(
            start,
            Region {
                kind,
                name,
                size,
                _storage: None,
            },
        );
        Ok(())
    }

    /// Forgets the region that begins at `start`, if it is of one of these kinds.
    pub fn release(&mut self, start: usize, kinds: &[Kind]) -> bool {
        self.by_start
            .get(&start)
            .is_some_and(|region| kinds.contains(&region.kind))
            && self.by_start.remove(&start).is_some()
    }

    /// The region that holds `address`, and the offset into it.
    fn find(&self, address: usize) -> Option<(&Region, usize)> {
        let (start, region) = self.by_start.range(..=address).next_back()?;
        let offset = address - start;
        // The byte after registered memory is someone else's.
        let at_end = offset == region.size && region.kind != Kind::Registered;
        (offset < region.size || at_end).then_some((region, offset))
    }

    /// A name such as `device#2+16`.
    pub fn name(&self, address: usize) -> Option<String> {
        self.find(address).map(|(region, offset)| match offset {
            0 => region.name.clone(),
            _ => format!("{}+{offset}", region.name),
        })
    }

    pub fn name_or_host(&self, address: usize) -> String {
        self.name(address)
            .unwrap_or_else(|| if address == 0 { "null" } else { "host" }.into())
    }

    /// Checks that `size` bytes at `address` lie in one region, or may be the host's own.
    pub fn check(&self, address: usize, size: usize, may_be_host: bool) -> Result {
        Error::INVALID_VALUE.unless(match self.find(address) {
            Some((region, offset)) => size <= region.size - offset,
            None => size == 0 || (may_be_host && address != 0),
        })
    }
}

/// The spare byte keeps the end of one region from being the start of another.
fn map(size: usize) -> Result<MmapMut> {
    MmapMut::map_anon(size.saturating_add(1)).map_err(|_| Error::OUT_OF_MEMORY)
}
