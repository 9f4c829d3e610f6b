//! What one `gpu.module` is compiled for: the options first, then its own target attributes.

use super::{
    DeviceOptions,
    arch::{Arch, Kind, Vendor},
    link::Library,
    ptx::PtxVersion,
    toolkit::Toolkits,
};
use rcir_support::{
    Failed, OrReport, files,
    ir::{Attribute, AttributeExt, Cx, Op},
    llvm::{TargetMachine, Triple},
};
use std::path::{Path, PathBuf};

/// One architecture, with all that decides its code.
#[derive(Clone)]
pub struct Target {
    pub arch: Arch,
    /// The version that the user asked for.
    pub ptx: Option<PtxVersion>,
    /// The version in the module's own target, which a library may raise.
    least_ptx: Option<PtxVersion>,
    /// Whether the module has instructions that may need the newest PTX.
    pub has_own_instructions: bool,
    amd_features: Vec<String>,
    /// The version of AMD's code objects, times 100.
    pub abi: u32,
    pub libraries: Vec<PathBuf>,
}

/// An `#nvvm.target` or a `#rocdl.target`, as text, since the C API has no reader for them.
struct Written {
    vendor: Vendor,
    text: String,
}

impl Written {
    fn read(attribute: Attribute) -> Result<Self, String> {
        let text = attribute.to_string();
        let mut vendors = [Vendor::Nvidia, Vendor::Amd].into_iter();
        match vendors.find(|it| text.starts_with(&format!("#{}.target", it.dialect()))) {
            Some(vendor) => Ok(Self { vendor, text }),
            None => Err(format!("the target '{text}' is neither NVIDIA's nor AMD's")),
        }
    }

    /// The strings in the value of `key`, with their escapes. MLIR prints a quote in one as `\22`.
    fn strings(&self, key: &str) -> Vec<&str> {
        let pieces: Vec<_> = self.text.split('"').collect();
        let is_key = |outside: &str| {
            outside
                .trim_end_matches('[')
                .ends_with(&format!("{key} = "))
        };
        let mut pairs = pieces.chunks_exact(2).skip_while(|pair| !is_key(pair[0]));
        let first = pairs.next();
        first
            .into_iter()
            .chain(pairs.take_while(|pair| pair[0] == ", "))
            .map(|pair| pair[1])
            .collect()
    }

    fn string(&self, key: &str) -> Option<&str> {
        self.strings(key).first().copied()
    }

    /// What is left out of the text has upstream's default.
    fn chip(&self) -> &str {
        self.string("chip").unwrap_or(match self.vendor {
            Vendor::Nvidia => "sm_75",
            Vendor::Amd => "gfx900",
        })
    }
}

impl Target {
    /// The targets of `module`: at least one, and all of one vendor.
    pub fn all_of(module: Op, options: &DeviceOptions) -> Result<Vec<Self>, Failed> {
        let at = module.location();
        let attributes = module
            .attribute("targets")
            .and_then(AttributeExt::elements)
            .unwrap_or_default();
        let written = attributes.into_iter().map(Written::read);
        let (written, names): (Vec<_>, Vec<_>) = if options.arch.is_empty() {
            let written = written.collect::<Result<Vec<_>, _>>().or_report(at)?;
            let names = written.iter().map(|it| it.chip().to_owned()).collect();
            (written, names)
        } else {
            (written.flatten().collect(), options.arch.clone())
        };
        let mut archs: Vec<Arch> = Vec::new();
        for name in names {
            let arch: Arch = name.parse().or_report(at)?;
            if let Some(other) = archs.iter().find(|it| it.vendor() != arch.vendor()) {
                return Err(Failed::at(
                    at,
                    format_args!(
                        "'{other}' is {}'s and '{arch}' is {}'s; build once for each vendor",
                        other.vendor(),
                        arch.vendor()
                    ),
                ));
            }
            // sm_NN brings the PTX of compute_NN with it.
            match archs
                .iter_mut()
                .find(|it| **it == arch || it.vendor() == Vendor::Nvidia && it.chip == arch.chip)
            {
                Some(same) if arch.needs_ptxas() => *same = arch,
                Some(_) => {}
                None => archs.push(arch),
            }
        }
        if archs.is_empty() {
            return Err(Failed::at(
                at,
                "this module has no target; name one with --arch, such as --arch=sm_90, --arch=compute_90 or --arch=gfx90a",
            ));
        }
        archs
            .into_iter()
            .map(|arch| Self::new(module.cx(), arch, &written, options).or_report(at))
            .collect()
    }

    fn new(
        cx: Cx,
        arch: Arch,
        written: &[Written],
        options: &DeviceOptions,
    ) -> Result<Self, String> {
        let same_vendor = || written.iter().filter(|it| it.vendor == arch.vendor());
        let same_chip = same_vendor().find(|it| it.chip() == arch.chip);
        let features = same_chip
            .and_then(|it| it.string("features"))
            .unwrap_or_default();
        let linked = same_chip
            .or(same_vendor().next())
            .map(|it| it.strings("link"))
            .unwrap_or_default();
        let unescape = |text| cx.parse_attribute(&format!("\"{text}\""))?.text();
        let linked = linked
            .into_iter()
            .filter_map(unescape)
            .map(|it| files::resolve(Path::new(it)));
        let mut amd_features = Vec::new();
        match (&arch.kind, options.ptx_version) {
            (&Kind::Nvidia { first_ptx, .. }, Some(asked)) if asked < first_ptx => {
                return Err(format!(
                    "'{arch}' needs PTX {first_ptx} or later, and --ptx-version is {asked}"
                ));
            }
            (Kind::Nvidia { .. }, _) => {}
            (Kind::Amd { features: own, .. }, _) => {
                amd_features.extend(
                    features
                        .split(',')
                        .filter(|it| !it.is_empty())
                        .map(str::to_owned),
                );
                amd_features.extend_from_slice(own);
            }
        }
        // Version 5 loads on ROCm 5 and later. The generic processors came with version 6.
        let abi = match same_chip.and_then(|it| it.string("abi")) {
            Some("400") => 400,
            Some("600") => 600,
            _ if arch.chip.ends_with("generic") => 600,
            None | Some("500") => 500,
            Some(other) => {
                return Err(format!(
                    "unknown ABI version '{other}'; there are 400, 500 and 600"
                ));
            }
        };
        Ok(Self {
            ptx: options.ptx_version,
            least_ptx: PtxVersion::in_features(features),
            has_own_instructions: false,
            libraries: options.link.iter().cloned().chain(linked).collect(),
            arch,
            amd_features,
            abi,
        })
    }

    /// The PTX to write, for code that was linked with `libraries`.
    pub fn ptx_version(&self, libraries: &[Library], toolkits: &Toolkits) -> Option<PtxVersion> {
        let Kind::Nvidia { first_ptx, is_real } = self.arch.kind else {
            return None;
        };
        let least = PtxVersion::default_for(&self.arch.chip, first_ptx);
        // Beside machine code, which needs a driver as new as ptxas, new PTX shuts no driver out.
        let own = (self.has_own_instructions && is_real).then_some(PtxVersion::NEWEST);
        let wishes = libraries
            .iter()
            .map(|it| it.ptx)
            .chain([self.least_ptx, own]);
        self.ptx.or(Some(match wishes.flatten().max() {
            Some(wish) if wish > least => wish
                .min(toolkits.newest_ptx().unwrap_or(wish))
                .writable()
                .max(least),
            _ => least,
        }))
    }

    /// Whether a wavefront of AMD's has 64 lanes.
    pub fn has_wave64(&self) -> bool {
        matches!(self.arch.kind, Kind::Amd { processor, .. } if processor.version[0] < 10)
            || self.amd_features.iter().any(|it| it == "+wavefrontsize64")
    }

    fn features(&self, ptx: Option<PtxVersion>) -> String {
        ptx.map_or_else(
            || self.amd_features.join(","),
            |ptx| format!("+ptx{}", ptx.0),
        )
    }

    pub fn machine(&self, ptx: Option<PtxVersion>, level: u8) -> Result<TargetMachine, String> {
        TargetMachine::new(
            &Triple::parse(self.arch.vendor().triple()),
            &self.arch.chip,
            &self.features(ptx),
            level,
        )
    }

    /// The `#nvvm.target` or `#rocdl.target`.
    pub fn attribute<'c>(
        &self,
        cx: Cx<'c>,
        ptx: Option<PtxVersion>,
    ) -> Result<Attribute<'c>, Failed> {
        let (vendor, features) = (self.arch.vendor(), self.features(ptx));
        let mut text = format!("#{}.target<chip = \"{}\"", vendor.dialect(), self.arch.chip);
        if !features.is_empty() {
            text += &format!(", features = \"{features}\"");
        }
        if vendor == Vendor::Amd {
            text += &format!(", abi = \"{}\"", self.abi);
            text += if self.has_wave64() {
                ""
            } else {
                ", flags = {no_wave64}"
            };
        }
        cx.parse_attribute(&(text + ">")).ok_or(Failed)
    }
}
