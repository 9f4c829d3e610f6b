//! Status codes. CUDA and HIP give the same numbers to all but the cluster error, which HIP lacks.

use std::ffi::CStr;

/// A status other than success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(pub i32);

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub const INVALID_VALUE: Self = Self(1);
    pub const OUT_OF_MEMORY: Self = Self(2);
    pub const INVALID_CONFIGURATION: Self = Self(9);
    pub const INVALID_SYMBOL: Self = Self(13);
    pub const INVALID_DIRECTION: Self = Self(21);
    pub const MISSING_CONFIGURATION: Self = Self(52);
    pub const INVALID_DEVICE_FUNCTION: Self = Self(98);
    pub const INVALID_DEVICE: Self = Self(101);
    pub const INVALID_IMAGE: Self = Self(200);
    pub const INVALID_HANDLE: Self = Self(400);
    pub const ALREADY_REGISTERED: Self = Self(712);
    pub const NOT_REGISTERED: Self = Self(713);
    pub const LAUNCH_FAILURE: Self = Self(719);
    pub const INVALID_CLUSTER_SIZE: Self = Self(912);
    pub const UNKNOWN: Self = Self(999);

    pub fn message(self) -> &'static CStr {
        match self {
            Self(0) => c"no error",
            Self::INVALID_VALUE => c"invalid argument",
            Self::OUT_OF_MEMORY => c"out of memory",
            Self::INVALID_CONFIGURATION => c"invalid configuration argument",
            Self::INVALID_SYMBOL => c"invalid device symbol",
            Self::INVALID_DIRECTION => c"invalid copy direction",
            Self::MISSING_CONFIGURATION => c"launch is not configured",
            Self::INVALID_DEVICE_FUNCTION => c"invalid device function",
            Self::INVALID_DEVICE => c"invalid device ordinal",
            Self::INVALID_IMAGE => c"invalid device image",
            Self::INVALID_HANDLE => c"invalid resource handle",
            Self::ALREADY_REGISTERED => c"host memory is already registered",
            Self::NOT_REGISTERED => c"host memory is not registered",
            Self::LAUNCH_FAILURE => c"unspecified launch failure",
            Self::INVALID_CLUSTER_SIZE => c"invalid cluster size",
            _ => c"unknown error",
        }
    }

    /// Fails with this error unless `condition` holds.
    pub fn unless(self, condition: bool) -> Result {
        if condition { Ok(()) } else { Err(self) }
    }
}
