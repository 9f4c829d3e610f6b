//! Finding the vendors' programs and libraries, and running the programs.

use super::{DeviceOptions, ptx::PtxVersion};
use rcir_support::{files, llvm};
use std::{
    env, fs,
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

/// The toolkits of one run. Nothing is looked for until it is needed.
pub struct Toolkits {
    cuda: Option<PathBuf>,
    rocm: Option<PathBuf>,
    newest_ptx: OnceLock<Option<PtxVersion>>,
}

fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders)
        .filter(|it| it.is_absolute())
        .map(|it| it.join(program))
        .find(|it| it.is_file())
}

/// The folder above the `bin/` that really holds `program`.
fn home_of(program: &str) -> Option<PathBuf> {
    Some(
        on_path(program)?
            .canonicalize()
            .ok()?
            .parent()?
            .parent()?
            .to_owned(),
    )
}

fn subfolders(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut found: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .collect();
    found.sort_by(|a, b| b.cmp(a));
    found
}

fn missing(what: &str, root: Option<&Path>, advice: &str) -> String {
    let place = root
        .map(|it| format!(" in '{}'", it.display()))
        .unwrap_or_default();
    format!("cannot find {what}{place}; {advice}")
}

impl Toolkits {
    pub fn new(options: &DeviceOptions) -> Self {
        let root = |flag: &Option<PathBuf>, variable| {
            flag.clone().or_else(|| {
                env::var_os(variable)
                    .filter(|it| !it.is_empty())
                    .map(PathBuf::from)
            })
        };
        Self {
            cuda: root(&options.cuda_path, "CUDA_PATH"),
            rocm: root(&options.rocm_path, "ROCM_PATH"),
            newest_ptx: OnceLock::new(),
        }
    }

    fn missing_from_cuda(&self, what: &str, package: &str, otherwise: &str) -> String {
        let advice = format!(
            "install the CUDA toolkit, or its Python package '{package}', and name its folder with --cuda-path or CUDA_PATH{otherwise}"
        );
        missing(what, self.cuda.as_deref(), &advice)
    }

    pub fn ptxas(&self) -> Result<PathBuf, String> {
        let found = match &self.cuda {
            Some(root) => Some(root.join("bin/ptxas")).filter(|it| it.is_file()),
            None => on_path("ptxas"),
        };
        found.ok_or_else(|| {
            self.missing_from_cuda(
                "ptxas",
                "nvidia-cuda-nvcc",
                ", or build PTX alone with --arch=compute_NN",
            )
        })
    }

    /// The newest PTX that ptxas takes, if there is one to ask.
    pub fn newest_ptx(&self) -> Option<PtxVersion> {
        *self.newest_ptx.get_or_init(|| {
            let ptxas = self.ptxas().ok()?;
            files::record(&ptxas);
            let banner = Command::new(ptxas)
                .arg("--version")
                .stdin(Stdio::null())
                .output()
                .ok()?
                .stdout;
            PtxVersion::of_ptxas(&String::from_utf8_lossy(&banner))
        })
    }

    pub fn libdevice(&self) -> Result<PathBuf, String> {
        let root = self.cuda.clone().or_else(|| home_of("ptxas"));
        // NVIDIA's place, then Debian's.
        let folders = ["nvvm/libdevice", "lib/nvidia-cuda-toolkit/libdevice"];
        root.and_then(|root| {
            folders
                .iter()
                .map(|it| root.join(it).join("libdevice.10.bc"))
                .find(|it| it.is_file())
        })
        .ok_or_else(|| self.missing_from_cuda("libdevice", "nvidia-nvvm", ""))
    }

    fn rocm_roots(&self) -> Vec<PathBuf> {
        match &self.rocm {
            Some(root) => vec![root.clone()],
            None => home_of("hipcc")
                .into_iter()
                .chain(["/opt/rocm".into()])
                .collect(),
        }
    }

    /// One of ROCm's device libraries, such as `ocml.bc`.
    pub fn rocm_library(&self, name: &str) -> Result<PathBuf, String> {
        let mut folders: Vec<_> = self
            .rocm_roots()
            .into_iter()
            .flat_map(|root| [root.join("lib"), root])
            .collect();
        if self.rocm.is_none() {
            // Distributions put them in the folder of the architecture, or among clang's own files.
            let system = subfolders("/usr/lib");
            let clangs = system
                .iter()
                .filter(|it| it.to_string_lossy().contains("llvm"))
                .flat_map(|it| subfolders(it.join("lib/clang")));
            folders.extend(clangs.chain(system.iter().cloned()));
        }
        let advice = "install ROCm's device libraries (the package 'rocm-device-libs'), and name the folder that holds amdgcn/bitcode with --rocm-path or ROCM_PATH";
        folders
            .iter()
            .map(|it| it.join("amdgcn/bitcode").join(name))
            .find(|it| it.is_file())
            .ok_or_else(|| missing(name, self.rocm.as_deref(), advice))
    }

    pub fn lld(&self) -> Result<PathBuf, String> {
        let major = llvm::VERSION.split('.').next().unwrap_or_default();
        let roots = self.rocm_roots();
        roots.iter().flat_map(|root| ["llvm/bin/ld.lld", "bin/ld.lld"].map(|it| root.join(it))).find(|it| it.is_file())
            .or_else(|| on_path(&format!("ld.lld-{major}")))
            .or_else(|| on_path("ld.lld"))
            .ok_or_else(|| missing("ld.lld", None, "install lld and put it on PATH, or name ROCm's folder with --rocm-path or ROCM_PATH"))
    }
}

/// Runs a program that reads a file on its standard input and writes one on its standard output.
/// The error is what it printed. The files have no names, so none is left behind or shows in the result.
pub fn filter(program: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    files::record(program);
    let run = || -> io::Result<_> {
        let (mut source, mut result) = (tempfile::tempfile()?, tempfile::tempfile()?);
        source.write_all(input)?;
        source.rewind()?;
        let ended = Command::new(program)
            .args(arguments)
            .stdin(source)
            .stdout(result.try_clone()?)
            .output()?;
        let mut output = Vec::new();
        result.rewind()?;
        result.read_to_end(&mut output)?;
        Ok((ended, output))
    };
    match run().map_err(|error| format!("cannot run '{}': {error}", program.display()))? {
        (ended, output) if ended.status.success() => Ok(output),
        (ended, _) if ended.stderr.is_empty() => Err(format!("it ended with {}", ended.status)),
        (ended, _) => Err(String::from_utf8_lossy(&ended.stderr).trim_end().to_owned()),
    }
}
