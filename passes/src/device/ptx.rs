//! Versions of PTX.

use std::{fmt, str::FromStr};

/// A version, as ten times its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PtxVersion(pub(super) u32);

/// Those that LLVM can write.
const KNOWN: &[u32] = &[
    40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78, 80, 81, 82, 83,
    84, 85, 86, 87, 88, 90,
];

impl PtxVersion {
    pub(super) const NEWEST: Self = Self(KNOWN[KNOWN.len() - 1]);

    /// The default for an architecture that came with `first`: old, so that old drivers take it,
    /// yet with all that ordinary code needs.
    pub(super) fn default_for(chip: &str, first: Self) -> Self {
        // Most of what is new in sm_90 came one version after it.
        first.max(Self(if chip == "sm_90" { 80 } else { 78 }))
    }

    /// The newest that LLVM can write, up to this one.
    pub(super) fn writable(self) -> Self {
        Self(
            KNOWN
                .iter()
                .copied()
                .rfind(|&known| known <= self.0)
                .unwrap_or(KNOWN[0]),
        )
    }

    /// The newest in a list of LLVM's features, such as `+ptx87,+sm_90`.
    pub(super) fn in_features(features: &str) -> Option<Self> {
        features
            .split(',')
            .filter_map(|it| it.trim().strip_prefix("+ptx")?.parse().ok())
            .max()
            .map(Self)
    }

    /// The newest that a ptxas takes, given what it prints for `--version`.
    pub(super) fn of_ptxas(banner: &str) -> Option<Self> {
        let (major, minor) = banner
            .split_once("release ")?
            .1
            .split_once(',')?
            .0
            .split_once('.')?;
        Some(Self(
            match (
                major.parse::<u8>().ok()?.into(),
                minor.parse::<u8>().ok()?.into(),
            ) {
                (10, minor) => 63 + minor,
                // CUDA 12.6 brought no new version.
                (12, minor @ 6..) => 79 + minor,
                (major, minor) => u32::checked_sub(major, 4)? * 10 + u32::min(minor, 9),
            },
        ))
    }
}

impl FromStr for PtxVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut known = KNOWN.iter().copied().map(Self);
        known
            .find(|it| it.to_string() == text || it.0.to_string() == text)
            .ok_or_else(|| {
                format!(
                    "LLVM has no such version of PTX; its newest is {}",
                    Self::NEWEST
                )
            })
    }
}

impl fmt::Display for PtxVersion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.0 / 10, self.0 % 10)
    }
}
