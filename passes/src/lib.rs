//! The passes of rcir.
//!
//! Each is a struct of its options that implements [`Pass`]. Run one directly on a module, or call
//! [`register`] and name it in a textual pipeline.

#![forbid(unsafe_code)]

pub mod builder;
mod device;
mod gpu;
mod host;
mod host_code;
mod images;
mod lower;
mod runtime;
mod upstream;

pub use device::{CompileDevice, DeviceOptions, LinkDeviceLibs, Listing};
pub use gpu::{GpuToRcir, lower_gpu_dialect};
pub use host::{Format, Host};
pub use host_code::{lower_host_code, reconcile_casts};
pub use images::{CheckImages, PackImages, Purpose, import};
pub use lower::{DefaultStream, ImageSection, LowerPrepare, Registration, SdkVersion, Style};
pub use rcir_support::pass::Pass;

use melior::dialect::DialectRegistry;
use std::sync::Once;

/// The rcir dialect, with all of upstream's dialects and extensions. None is loaded until used.
pub fn registry() -> DialectRegistry {
    let registry = DialectRegistry::new();
    melior::utility::register_all_dialects(&registry);
    rcir_dialect::handle().insert_dialect(&registry);
    registry
}

/// Makes rcir's passes known to textual pipelines, and gives their names.
pub fn register() -> &'static [&'static str] {
    macro_rules! register {
        ($($pass:ty),* $(,)?) => {{
            static ONCE: Once = Once::new();
            ONCE.call_once(|| { $(rcir_support::pass::register::<$pass>();)* });
            &[$(<$pass>::NAME),*]
        }};
    }
    register![
        CheckImages,
        CompileDevice,
        GpuToRcir,
        LinkDeviceLibs,
        LowerPrepare,
        PackImages
    ]
}
