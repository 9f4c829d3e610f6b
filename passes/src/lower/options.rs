//! The options of `--lower-prepare`.

use clap::{
    Args, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use rcir_dialect::Visibility;
use std::str::FromStr;

/// Lowers the rcir dialect to the `llvm` dialect. The defaults give what clang would.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct LowerPrepare {
    /// The shape of the code; the runtime sees the same calls from both
    #[arg(long, default_value = "clang")]
    pub style: Style,
    /// The host, if the module does not name it [default: this machine]
    #[arg(long)]
    pub triple: Option<String>,
    /// Who registers the images
    #[arg(long, default_value = "constructor")]
    pub registration: Registration,
    /// The visibility of the stubs, handles and shadows that do not state one
    #[arg(long, default_value = "default", value_parser = visibility_parser())]
    pub visibility: Visibility,
    /// The constructor's priority; lower ones run first
    #[arg(long, default_value = "65535")]
    pub priority: u16,
    /// The section for CUDA and HIP images in an x86-64 ELF object
    #[arg(long, default_value = "vendor")]
    pub image_section: ImageSection,
    /// What the null stream means
    #[arg(long, default_value = "legacy")]
    pub default_stream: DefaultStream,
    /// The oldest CUDA runtime that the program must link with, as X.Y
    #[arg(long, default_value = "13.0")]
    pub sdk_version: SdkVersion,
    /// What goes before every C name that rcir makes up
    #[arg(long, default_value = "", hide_default_value = true, value_parser = parse_prefix)]
    pub prefix: String,
    /// Also export the launchers and accessors that a generated header declares
    #[arg(long)]
    pub launchers: bool,
    /// Leaves the images' bytes for `rcir-emit` to fill in, so that they never enter the module.
    #[arg(skip)]
    pub defer_images: bool,
}

impl Default for LowerPrepare {
    fn default() -> Self {
        rcir_support::pass::defaults()
    }
}

/// The shape of the generated code.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A full stub and a registration call for each kernel
    Clang,
    /// Tables walked by a loop, and thin stubs over shared code
    Compact,
}

/// Who registers the images.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registration {
    /// A module constructor, with a destructor through atexit
    Constructor,
    /// A wrapper at link time, from offload entries; no image is embedded
    Entries,
    /// The program, through FATBIN_register and FATBIN_unregister
    Manual,
}

/// Where images go in an x86-64 ELF object.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageSection {
    /// Where the vendor's tools look for them
    Vendor,
    /// In .lrodata, which GNU ld places so that a program can pass 2 GiB
    Large,
    /// Large if the module's images have more than 300 MB, else vendor
    Auto,
}

/// What the null stream means.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultStream {
    /// One stream for the process
    Legacy,
    /// One stream for each thread
    PerThread,
}

/// A version of CUDA: major, then minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SdkVersion(pub u32, pub u32);

impl FromStr for SdkVersion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<u32>, _> = text.split('.').map(str::parse).collect();
        let version = match numbers.as_deref() {
            Ok(&[major]) => Self(major, 0),
            Ok(&[major, minor] | &[major, minor, _]) => Self(major, minor),
            _ => return Err("a version looks like 12.4"),
        };
        if version < Self(9, 2) {
            return Err(
                "before 9.2 CUDA launched through functions that no current runtime exports",
            );
        }
        Ok(version)
    }
}

fn visibility_parser() -> impl TypedValueParser<Value = Visibility> {
    PossibleValuesParser::new(["hidden", "default"]).map(|name| {
        if name == "hidden" {
            Visibility::Hidden
        } else {
            Visibility::Default
        }
    })
}

fn parse_prefix(text: &str) -> Result<String, &'static str> {
    let is_fit = text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !text.starts_with(|first: char| first.is_ascii_digit());
    if is_fit {
        Ok(text.to_owned())
    } else {
        Err("it must be the start of a C identifier")
    }
}
