//! All that looks inside a module's images: packing, checking and importing.

mod check;
mod import;
mod nearest;
mod pack;
mod stored;

pub use check::CheckImages;
pub use import::{Purpose, import, type_text};
pub use pack::PackImages;

use rcir_dialect::Runtime;
use rcir_image::{Format, Vendor};

/// The runtime that loads `format`, as it is or once it is packed.
fn runtime_of(format: Format) -> Option<Runtime> {
    format.vendor().map(|vendor| match vendor {
        Vendor::Nvidia => Runtime::Cuda,
        Vendor::Amd => Runtime::Hip,
    })
}
