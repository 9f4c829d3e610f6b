//! The bytes of an `rcir.fatbin`, mapped so that only those that are looked at are read.

use rcir_dialect::{Image, ImageSource, Runtime};
use rcir_support::{Failed, files};
use std::ops::Deref;

pub(super) struct Stored<'c> {
    /// The file's alone, if it has bytes before and after it.
    pub bytes: Box<dyn Deref<Target = [u8]> + 'c>,
    /// What a message calls it.
    pub name: String,
}

impl<'c> Stored<'c> {
    /// `None` if the module does not hold the image, or if no GPU runtime gets it.
    pub fn of(image: &Image<'c>) -> Result<Option<Self>, Failed> {
        Ok(Some(match image.source {
            _ if image.runtime == Runtime::OpenMp => return Ok(None),
            ImageSource::Absent | ImageSource::External(_) => return Ok(None),
            ImageSource::Bytes(bytes) => Self {
                bytes: Box::new(bytes),
                name: format!("the image '@{}'", image.name),
            },
            ImageSource::File { path, .. } => {
                let path = files::resolve(path);
                let name = format!("the image '{}'", path.display());
                let mapped = files::map(&path).map_err(|error| {
                    Failed::at(
                        image.op.location(),
                        format_args!("cannot read {name}: {error}"),
                    )
                })?;
                Self {
                    bytes: Box::new(mapped),
                    name,
                }
            }
        }))
    }
}
