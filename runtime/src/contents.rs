//! What a registered image says about its kernels and variables.

use rcir_image::{Image, Initial};
use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::{ptr, slice};

#[derive(Default)]
pub struct Contents {
    /// The format and architecture of each piece of code.
    pub summary: String,
    parameter_sizes: HashMap<String, Vec<usize>>,
    initial_values: HashMap<String, Vec<u8>>,
}

impl Contents {
    /// Reads the container at `address`, if a loaded file holds one there.
    pub fn read(address: usize) -> Option<Self> {
        let size = bytes_left_in_segment(address)?;
        // SAFETY: the range is loaded, and stays so while its constructor is running.
        let bytes = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(address), size) };
        let images = rcir_image::read_first(bytes).ok()?;
        images
            .iter()
            .any(|image| image.kind.is_readable())
            .then(|| Self::of(images))
    }

    fn of(images: Vec<Image>) -> Self {
        let pieces = images
            .iter()
            .map(|image| format!("{} {}", image.kind.name(), image.arch));
        let summary = pieces.collect::<Vec<_>>().join(", ");
        let mut contents = Self {
            summary,
            ..Self::default()
        };
        // Backwards, so that the first piece to hold a name has the last word.
        for image in images.into_iter().rev() {
            for kernel in image.kernels {
                let sizes = kernel
                    .params
                    .iter()
                    .map(|param| param.size as usize)
                    .collect();
                contents.parameter_sizes.insert(kernel.name, sizes);
            }
            for variable in image.variables {
                if let Initial::Bytes(bytes) = variable.initial {
                    contents.initial_values.insert(variable.name, bytes);
                }
            }
        }
        contents
    }

    pub fn parameter_sizes(&self, kernel: &str) -> Option<&[usize]> {
        self.parameter_sizes.get(kernel).map(Vec::as_slice)
    }

    pub fn initial_value(&self, variable: &str) -> Option<&[u8]> {
        self.initial_values.get(variable).map(Vec::as_slice)
    }
}

/// Registration gives no size, and a damaged header may claim any, so the segment is the bound.
fn bytes_left_in_segment(address: usize) -> Option<usize> {
    struct Search {
        address: u64,
        left: Option<u64>,
    }

    unsafe extern "C" fn visit(
        file: *mut libc::dl_phdr_info,
        _: usize,
        search: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a file's program headers, and our own `Search`.
        let (base, segments, search) = unsafe {
            let file = &*file;
            let segments = slice::from_raw_parts(file.dlpi_phdr, file.dlpi_phnum.into());
            (file.dlpi_addr, segments, &mut *search.cast::<Search>())
        };
        let mut loaded = segments
            .iter()
            .filter(|segment| segment.p_type == libc::PT_LOAD);
        search.left = loaded.find_map(|segment| {
            let offset = search
                .address
                .checked_sub(base.wrapping_add(segment.p_vaddr))?;
            segment
                .p_memsz
                .checked_sub(offset)
                .filter(|&left| left != 0)
        });
        search.left.is_some().into()
    }

    let mut search = Search {
        address: address as u64,
        left: None,
    };
    // SAFETY: `visit` takes a `Search`, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.left.map(|left| left as usize)
}
