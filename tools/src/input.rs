//! Tells what an input is: MLIR, a device image or a library of bitcode.

use rcir_passes::{Listing, Purpose};
use rcir_support::{Failed, Input, Source, llvm};
use std::path::Path;

/// A file with one of these is meant as an image, even if it is damaged or empty.
const IMAGE_EXTENSIONS: [&str; 6] = ["fatbin", "cubin", "ptx", "hipfb", "hsaco", "co"];

/// What `input` offers, if it is a library of bitcode.
pub fn library(input: &'static Input) -> Result<Option<Listing>, Failed> {
    llvm::is_bitcode(&input.bytes)
        .then(|| Listing::read(&input.name, &input.bytes))
        .transpose()
        .map_err(|error| Failed::in_file(&input.name, error))
}

/// The module that `input` is or, for an image, the one that describes it.
pub fn source(input: Input) -> Result<Source, Failed> {
    let file = input.file.as_deref();
    let extension = file.and_then(Path::extension).unwrap_or_default();
    if rcir_image::identify(&input.bytes).is_none()
        && !IMAGE_EXTENSIONS.iter().any(|it| extension == *it)
    {
        return Source::of(input);
    }
    let path = file.and_then(Path::file_name).map(Path::new);
    let text = import(&input, path, Purpose::Building)?;
    Source::new(format!("{} (as imported)", input.name), text.into_bytes())
}

/// The dialect for an image, which it refers to as `path`.
pub fn import(input: &Input, path: Option<&Path>, purpose: Purpose) -> Result<String, Failed> {
    rcir_passes::import(&input.bytes, path, purpose)
        .map_err(|error| Failed::in_file(&input.name, error))
}
