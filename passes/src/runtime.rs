//! What differs between CUDA and HIP, as clang's `CGCUDANV.cpp` and the vendors' headers have it.

use rcir_dialect::Runtime;

/// One name for each of ELF, COFF and Mach-O.
pub type Sections = [&'static str; 3];

/// One runtime's column of the table.
pub struct Vendor {
    /// The runtime that this describes.
    pub runtime: Runtime,
    /// The start of its functions' names.
    pub prefix: &'static str,
    /// The first word of the wrapper around an image.
    pub wrapper_magic: i64,
    /// The alignment of an image. HIP maps code objects straight from it.
    pub image_align: u64,
    pub image_section: Sections,
    /// On x86-64 ELF. GNU ld goes by the name, not by the flag.
    pub large_image_section: &'static str,
    pub wrapper_section: Sections,
    /// The end of a function's name under the per-thread default stream.
    pub per_thread_suffix: &'static str,
    /// Its number in an offload entry.
    pub offload_kind: i64,
}

pub const CUDA: Vendor = Vendor {
    runtime: Runtime::Cuda,
    prefix: "cuda",
    wrapper_magic: 0x4662_43B1,
    image_align: 8,
    image_section: [".nv_fatbin", ".nv_fatbin", "__NV_CUDA,__nv_fatbin"],
    large_image_section: ".lrodata.nv_fatbin",
    wrapper_section: [".nvFatBinSegment", ".nvFatBinSegment", "__NV_CUDA,__fatbin"],
    per_thread_suffix: "_ptsz",
    offload_kind: 2,
};

pub const HIP: Vendor = Vendor {
    runtime: Runtime::Hip,
    prefix: "hip",
    wrapper_magic: 0x4849_5046,
    image_align: 4096,
    image_section: [".hip_fatbin", ".hip_fatbin", "__HIP,__hip_fatbin"],
    large_image_section: ".lrodata.hip_fatbin",
    wrapper_section: [".hipFatBinSegment", ".hipFatBinSegment", "__HIP,__fatbin"],
    per_thread_suffix: "_spt",
    offload_kind: 4,
};

impl Vendor {
    /// The column of a runtime that has kernels of its own, which OpenMP has not.
    pub fn of(runtime: Runtime) -> &'static Self {
        match runtime {
            Runtime::Cuda => &CUDA,
            Runtime::Hip => &HIP,
            Runtime::OpenMp => unreachable!("the verifier lets nothing refer to an OpenMP image"),
        }
    }

    pub fn is_cuda(&self) -> bool {
        self.runtime == Runtime::Cuda
    }

    /// `__cudaNAME` or `__hipNAME`.
    pub fn reserved(&self, name: &str) -> String {
        ["__", self.prefix, name].concat()
    }
}
