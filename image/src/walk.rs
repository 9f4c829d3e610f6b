//! Goes through a file's layers to its images.
//!
//! Headers are read first, so that a file past a limit is refused before anything is
//! decompressed. The entries that they list are then read in parallel.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::elf::Elf;
use crate::format::{first_container, identify_container};
use crate::host::{self, DeviceSection, Scope};
use crate::limits::{Budget, MAX_DEPTH};
use crate::{Compression, Error, ErrorKind, Format, Image, Kind, Result, identify};
use crate::{bundle, code_object, cubin, fatbin, large_cubin, offload_binary, ptx};

/// With less than this to read, a thread costs more than it saves.
const BYTES_PER_THREAD: u64 = 1 << 20;
/// Each thread holds one decompressed image, so this also bounds memory.
const MAX_THREADS: usize = 4;
/// Containers in a section start at multiples of this.
const CONTAINER_ALIGN: usize = 8;

/// Every image in a container, several joined, a bare image, a host file or an archive.
///
/// A host file's relocatable CUDA code is left out if the file also has linked code.
pub fn read(bytes: &[u8]) -> Result<Vec<Image>> {
    read_file(bytes, Scope::Loadable, MAX_THREADS)
}

/// As [`read`], with nothing left out.
pub fn read_all(bytes: &[u8]) -> Result<Vec<Image>> {
    read_file(bytes, Scope::All, MAX_THREADS)
}

fn read_file(bytes: &[u8], scope: Scope, max_threads: usize) -> Result<Vec<Image>> {
    let budget = Budget::new(bytes.len());
    let mut finder = Finder::new(bytes, &budget);
    let (all, outside) = (0..bytes.len(), Origin::default());
    match identify(bytes) {
        None | Some(Format::Bitcode) => {
            let expected = "a device image or a host file that holds one";
            return Err(Error::unrecognised(bytes, expected));
        }
        Some(_) => finder.file(all, scope, &outside)?,
    }
    finder.read_in_parallel(max_threads)
}

/// The images that a runtime would see, given the address of `bytes`: as [`read`], but whatever
/// follows a first container is neither read nor touched.
///
/// It starts no thread: in a constructor under `dlopen`, one would wait for the loader's lock.
pub fn read_first(bytes: &[u8]) -> Result<Vec<Image>> {
    let first = match identify_container(bytes) {
        Some(_) => first_container(bytes)?,
        None => bytes,
    };
    read_file(first, Scope::Loadable, 1)
}

/// What a container says of something that it holds.
pub(crate) struct Entry {
    pub payload: Range<usize>,
    pub arch: String,
    /// `None` leaves it to the payload's first bytes.
    pub kind: Option<Kind>,
    pub compression: Compression,
    pub expanded_size: u64,
}

impl Entry {
    pub fn new(payload: Range<usize>, arch: String) -> Self {
        Self {
            expanded_size: payload.len() as u64,
            payload,
            arch,
            kind: None,
            compression: Compression::None,
        }
    }

    fn is_readable(&self) -> bool {
        self.kind.is_none_or(Kind::is_readable)
    }
}

/// The layers around an entry.
#[derive(Clone, Default)]
struct Origin {
    depth: u32,
    member: Option<String>,
    container: Option<Range<usize>>,
}

impl Origin {
    fn deeper(&self, offset: usize) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            let message = format!("containers nest more than {MAX_DEPTH} deep");
            return Err(Error::new(ErrorKind::Limit, offset, message));
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self.clone()
        })
    }
}

/// Lists the entries in `bytes` that need decompressing or parsing. Its ranges are in `bytes`.
struct Finder<'a> {
    bytes: &'a [u8],
    budget: &'a Budget,
    found: Vec<(Entry, Origin)>,
}

impl<'a> Finder<'a> {
    fn new(bytes: &'a [u8], budget: &'a Budget) -> Self {
        Self {
            bytes,
            budget,
            found: Vec::new(),
        }
    }

    /// A whole file or archive member.
    fn file(&mut self, range: Range<usize>, scope: Scope, origin: &Origin) -> Result<()> {
        let (bytes, start) = (&self.bytes[range.clone()], range.start);
        let shift = |inner: Range<usize>| inner.start + start..inner.end + start;
        let locate = |error: Error| error.shifted(start);
        match identify(bytes) {
            None | Some(Format::Bitcode) => {}
            Some(Format::Archive) => {
                let mut inside = origin.deeper(start)?;
                for (name, contents) in host::members(bytes, self.budget).map_err(locate)? {
                    inside.member = Some(name);
                    self.file(shift(contents), scope, &inside)?;
                }
            }
            Some(Format::HostObject) => {
                let inside = origin.deeper(start)?;
                for section in host::device_sections(bytes, scope, self.budget).map_err(locate)? {
                    match section {
                        DeviceSection::Containers(all) => self.joined(shift(all), &inside)?,
                        DeviceSection::Image(entry) => self.entry(entry, start, &inside)?,
                    }
                }
            }
            Some(Format::Cubin | Format::Ptx | Format::CodeObject) => {
                self.entry(Entry::new(range, String::new()), 0, origin)?;
            }
            Some(_) => self.joined(range, origin)?,
        }
        Ok(())
    }

    /// Containers with zeros between them. What else lies there is taken for a bare image.
    fn joined(&mut self, range: Range<usize>, origin: &Origin) -> Result<()> {
        let (bytes, mut at) = (&self.bytes[..range.end], range.start);
        while let Some(zeros) = bytes[at..].iter().position(|&byte| byte != 0) {
            at += zeros;
            let rest = &bytes[at..];
            let len = if identify_container(rest).is_some() {
                first_container(rest).map_err(|e| e.shifted(at))?.len()
            } else {
                let mut starts = (0..rest.len()).step_by(CONTAINER_ALIGN);
                let next = starts.find(|&start| identify_container(&rest[start..]).is_some());
                let is_junk = |&len: &usize| identify(&rest[..len]).is_none();
                next.filter(is_junk).unwrap_or(rest.len())
            };
            self.entry(Entry::new(0..len, String::new()), at, origin)?;
            at += len;
        }
        Ok(())
    }

    /// An entry whose payload is counted from `base`.
    fn entry(&mut self, mut entry: Entry, base: usize, origin: &Origin) -> Result<()> {
        let start = entry.payload.start + base;
        entry.payload = start..entry.payload.end + base;
        let locate = |error: Error| error.shifted(start);
        let payload = &self.bytes[entry.payload.clone()];
        let mut origin = origin.clone();
        origin.container.get_or_insert(entry.payload.clone());
        let names = entry.arch.len() + origin.member.as_ref().map_or(0, String::len);
        let cost = size_of::<(Entry, Origin, Image)>() + names;
        self.budget.metadata.spend(cost as u64).map_err(locate)?;

        if entry.compression != Compression::None && entry.is_readable() {
            let size = entry.expanded_size;
            self.budget.decompressed.spend(size).map_err(locate)?;
        } else if let (None, Some(format)) = (entry.kind, identify_container(payload)) {
            let inside = origin.deeper(start)?;
            for inner in entries(format, payload, self.budget).map_err(locate)? {
                self.entry(inner, start, &inside)?;
            }
            return Ok(());
        }
        self.found.push((entry, origin));
        Ok(())
    }

    fn read_in_parallel(&self, max_threads: usize) -> Result<Vec<Image>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let (mut done, mut buffer) = (Vec::new(), Vec::new());
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some((entry, origin)) = self.found.get(index) else {
                    return done;
                };
                let images = self.read_entry(entry, origin, &mut buffer);
                if images.is_err() {
                    // Entries are taken in order, so the first fault is still found.
                    next.store(self.found.len(), Relaxed);
                }
                done.push((index, images));
            }
        };
        let mut done = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..self.thread_count(max_threads))
                .filter_map(spawn)
                .collect();
            let mut done = work();
            for helper in helpers {
                done.extend(helper.join().expect("readers do not panic"));
            }
            done
        });
        done.sort_unstable_by_key(|&(index, _)| index);
        let mut images = Vec::new();
        for (_, more) in done {
            images.extend(more?);
        }
        Ok(images)
    }

    fn thread_count(&self, max_threads: usize) -> usize {
        let sizes = self.found.iter().map(|(entry, _)| entry.expanded_size);
        let useful = sizes.fold(0, u64::saturating_add) / BYTES_PER_THREAD;
        match (useful as usize).min(self.found.len()).min(max_threads) {
            0 | 1 => 1,
            useful => useful.min(thread::available_parallelism().map_or(1, NonZero::get)),
        }
    }

    fn read_entry(
        &self,
        entry: &Entry,
        origin: &Origin,
        buffer: &mut Vec<u8>,
    ) -> Result<Vec<Image>> {
        let payload = &self.bytes[entry.payload.clone()];
        let size = entry.expanded_size as usize;
        let images = if entry.compression == Compression::None || !entry.is_readable() {
            read_image(payload, entry, self.budget).map(|image| vec![image])
        } else if (entry.kind, entry.compression) == (Some(Kind::Cubin), Compression::Zstd)
            && let Some(image) = large_cubin::read(payload, size, self.budget)
        {
            let arch = entry.arch.clone();
            Ok(vec![Image { arch, ..image }])
        } else {
            (entry.compression.expand(payload, size, buffer)).and_then(|()| {
                read_expanded(buffer, entry, origin, self.budget).map_err(Error::decompressed)
            })
        };
        let mut images = images.map_err(|error| error.shifted(entry.payload.start))?;
        for image in &mut images {
            image.member.clone_from(&origin.member);
            image.container = origin.container.clone().unwrap_or_default();
            if entry.compression != Compression::None {
                image.compression = entry.compression;
            }
        }
        Ok(images)
    }
}

fn entries(format: Format, bytes: &[u8], budget: &Budget) -> Result<Vec<Entry>> {
    let container = first_container(bytes)?;
    match format {
        Format::Fatbin => fatbin::entries(container, budget),
        Format::Bundle => bundle::entries(container, budget),
        Format::CompressedBundle => Ok(vec![bundle::compressed_entry(container)?]),
        _ => Ok(vec![offload_binary::entry(container)?]),
    }
}

/// Decompressed data: a fatbin's image, or a whole bundle.
fn read_expanded(
    data: &[u8],
    entry: &Entry,
    origin: &Origin,
    budget: &Budget,
) -> Result<Vec<Image>> {
    if entry.kind.is_some() {
        return Ok(vec![read_image(data, entry, budget)?]);
    }
    if identify_container(data).is_none() {
        return Err(Error::unrecognised(data, Format::Bundle.description()));
    }
    let mut finder = Finder::new(data, budget);
    finder.entry(Entry::new(0..data.len(), String::new()), 0, origin)?;
    let (mut images, mut buffer) = (Vec::new(), Vec::new());
    for (entry, origin) in &finder.found {
        images.extend(finder.read_entry(entry, origin, &mut buffer)?);
    }
    Ok(images)
}

fn read_image(bytes: &[u8], entry: &Entry, budget: &Budget) -> Result<Image> {
    let unread = |kind| Image::new(kind, String::new(), entry.expanded_size as usize);
    let mut image = match (entry.kind, identify(bytes)) {
        (Some(kind), _) if !kind.is_readable() => unread(kind),
        (None | Some(Kind::Cubin), Some(Format::Cubin)) => {
            cubin::read(&Elf::parse(bytes)?, budget)?
        }
        (None | Some(Kind::Ptx), Some(Format::Ptx)) => ptx::read(bytes, budget)?,
        (Some(kind), _) => return Err(Error::unrecognised(bytes, kind.name())),
        (None, Some(Format::CodeObject)) => code_object::read(bytes, budget)?,
        (None, Some(Format::Bitcode)) => unread(Kind::Bitcode),
        (None, Some(Format::HostObject)) => unread(Kind::Object),
        (None, _) => unread(Kind::Unknown),
    };
    // The runtime chooses by what the container says.
    if !entry.arch.is_empty() {
        image.arch.clone_from(&entry.arch);
    }
    Ok(image)
}
