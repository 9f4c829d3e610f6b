//! The architectures that `--arch` names.

use crate::device::{nearest, ptx::PtxVersion};
use rcir_support::llvm::AmdProcessor;
use std::{fmt, str::FromStr};

/// Who makes a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Nvidia,
    Amd,
}

impl Vendor {
    pub fn triple(self) -> &'static str {
        match self {
            Self::Nvidia => "nvptx64-nvidia-cuda",
            Self::Amd => "amdgcn-amd-amdhsa",
        }
    }

    pub fn of_triple(triple: &str) -> Option<Self> {
        let arch = triple.split('-').next();
        [Self::Nvidia, Self::Amd]
            .into_iter()
            .find(|it| it.triple().split('-').next() == arch)
    }

    /// The dialect of its operations and of its target attribute.
    pub fn dialect(self) -> &'static str {
        match self {
            Self::Nvidia => "nvvm",
            Self::Amd => "rocdl",
        }
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
        })
    }
}

/// NVIDIA's architectures that LLVM knows, each with the first PTX version that has it, from the
/// release history in the PTX manual.
#[rustfmt::skip]
const NVIDIA: &[(&str, u32)] = &[
    ("50", 40), ("52", 41), ("53", 42), ("60", 50), ("61", 50), ("62", 50), ("70", 60), ("72", 61),
    ("75", 63), ("80", 70), ("86", 71), ("87", 74), ("88", 90), ("89", 78), ("90", 78), ("90a", 80),
    ("100", 86), ("100a", 86), ("100f", 88), ("101", 86), ("101a", 86), ("101f", 88),
    ("103", 88), ("103a", 88), ("103f", 88), ("110", 90), ("110a", 90), ("110f", 90),
    ("120", 87), ("120a", 87), ("120f", 88), ("121", 88), ("121a", 88), ("121f", 88),
];

/// One architecture to compile for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arch {
    name: String,
    /// LLVM's name for the processor.
    pub(super) chip: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Nvidia {
        first_ptx: PtxVersion,
        /// Whether ptxas makes machine code of the PTX.
        is_real: bool,
    },
    Amd {
        processor: AmdProcessor,
        /// In LLVM's form, such as `+xnack`.
        features: Vec<String>,
    },
}

/// The number and the suffix of `sm_90a`.
fn sm_parts(chip: &str) -> Option<(u32, &str)> {
    let rest = chip.strip_prefix("sm_")?;
    let (number, suffix) = rest.split_at(rest.trim_end_matches(['a', 'f']).len());
    Some((number.parse().ok()?, suffix))
}

/// Orders the processors of one vendor by age. One that LLVM does not know is the newest.
pub fn age(chip: &str) -> [u32; 3] {
    match sm_parts(chip) {
        Some((number, suffix)) => [number, suffix.len() as u32, 0],
        None => AmdProcessor::named(chip).map_or([u32::MAX; 3], |it| it.version),
    }
}

impl Arch {
    pub(super) fn vendor(&self) -> Vendor {
        match self.kind {
            Kind::Nvidia { .. } => Vendor::Nvidia,
            Kind::Amd { .. } => Vendor::Amd,
        }
    }

    pub(super) fn needs_ptxas(&self) -> bool {
        matches!(self.kind, Kind::Nvidia { is_real: true, .. })
    }

    /// Whether bitcode that was compiled for `chip`, of the same vendor, may be used here.
    pub(super) fn runs_code_for(&self, chip: &str) -> bool {
        match (sm_parts(&self.chip), sm_parts(chip)) {
            (Some(ours), Some(theirs @ (_, "a"))) => ours == theirs,
            (Some((ours, suffix)), Some((theirs, "f"))) => {
                !suffix.is_empty() && ours / 10 == theirs / 10 && ours >= theirs
            }
            _ => age(&self.chip) >= age(chip),
        }
    }

    fn nvidia(name: &str) -> Option<(String, Kind)> {
        let (prefix, number) = name
            .split_once('_')
            .filter(|(prefix, _)| ["sm", "compute"].contains(prefix))?;
        let &(_, first_ptx) = NVIDIA.iter().find(|(known, _)| *known == number)?;
        Some((
            format!("sm_{number}"),
            Kind::Nvidia {
                first_ptx: PtxVersion(first_ptx),
                is_real: prefix == "sm",
            },
        ))
    }

    /// Reads a target ID, such as `gfx90a:xnack+`.
    fn amd(name: &str) -> Result<Option<(String, Kind)>, String> {
        let mut parts = name.split(':');
        let chip = parts.next().unwrap_or_default();
        // Older processors have no flat addressing, which HSA needs.
        let Some(processor) = AmdProcessor::named(chip).filter(|it| it.version[0] >= 7) else {
            return Ok(None);
        };
        let feature = |part: &str| match part.split_at_checked(part.len().saturating_sub(1)) {
            Some((name @ "xnack", sign @ ("+" | "-"))) if processor.has_xnack => {
                Ok(format!("{sign}{name}"))
            }
            Some((name @ "sramecc", sign @ ("+" | "-"))) if processor.has_sramecc => {
                Ok(format!("{sign}{name}"))
            }
            _ => Err(format!("'{chip}' has no setting '{part}'")),
        };
        let features = parts.map(feature).collect::<Result<_, _>>()?;
        Ok(Some((
            chip.to_owned(),
            Kind::Amd {
                processor,
                features,
            },
        )))
    }
}

impl FromStr for Arch {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Some((chip, kind)) = Self::nvidia(name).or(Self::amd(name)?) {
            return Ok(Self {
                name: name.to_owned(),
                chip,
                kind,
            });
        }
        let nvidia = NVIDIA
            .iter()
            .flat_map(|(number, _)| [format!("sm_{number}"), format!("compute_{number}")]);
        let advice = nearest(name, nvidia.chain(AmdProcessor::names()))
            .unwrap_or_else(|| "; names look like 'sm_90', 'compute_90' and 'gfx90a'".to_owned());
        Err(format!("unknown architecture '{name}'{advice}"))
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}
