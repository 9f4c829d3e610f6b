//! Links GPU kernels into a crate. It runs the `rcir` program, so the crate builds no MLIR.
//!
//! In `build.rs`:
//!
//! ```no_run
//! rcir_build::Build::new("kernels.mlir").compile();
//! println!("cargo::rustc-link-lib=cudart");
//! ```
//!
//! The crate then declares the launchers with `include!(concat!(env!("OUT_DIR"), "/kernels.rs"));`.
//! The program is the one that the variable `RCIR` names, or else `rcir` on `PATH`.

#![forbid(unsafe_code)]

mod depfile;

use std::{
    env,
    error::Error,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::{self, Command},
};

/// The variables by which rcir, and then its toolkits, are found.
const SETTINGS: [&str; 3] = ["RCIR", "CUDA_PATH", "ROCM_PATH"];

/// One run of `rcir build`.
#[derive(Clone, Debug)]
pub struct Build {
    input: PathBuf,
    name: String,
    flags: Vec<OsString>,
}

impl Build {
    /// Starts from MLIR or a device image. A relative path starts at the package's root.
    pub fn new(input: impl AsRef<Path>) -> Self {
        let input = input.as_ref().to_owned();
        let stem = input.file_stem().unwrap_or_default();
        Self {
            name: stem.to_string_lossy().into_owned(),
            input,
            flags: Vec::new(),
        }
    }

    /// Writes the bindings to `NAME.rs` in `OUT_DIR`. The default is the input's stem.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.name = name.to_owned();
        self
    }

    /// Compiles the gpu dialect for one more architecture, such as `sm_90` or `gfx90a`.
    pub fn arch(&mut self, arch: &str) -> &mut Self {
        self.flag("--arch").flag(arch)
    }

    /// Links a bitcode library into the device code.
    pub fn link(&mut self, library: impl AsRef<Path>) -> &mut Self {
        self.flag("--link").flag(library.as_ref())
    }

    /// Puts `prefix` before the name of each launcher and accessor.
    pub fn prefix(&mut self, prefix: &str) -> &mut Self {
        self.flag("--prefix").flag(prefix)
    }

    /// Passes any other argument to `rcir build`.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.flags.push(flag.as_ref().to_owned());
        self
    }

    /// Builds and links the kernels. On failure it prints why, and ends the build script.
    pub fn compile(&self) {
        if let Err(error) = self.try_compile() {
            eprintln!("{error}");
            process::exit(1);
        }
    }

    /// Builds and links the kernels, and gives the path of the bindings.
    pub fn try_compile(&self) -> Result<PathBuf, Box<dyn Error>> {
        let from_cargo = |name| {
            env::var_os(name)
                .ok_or_else(|| format!("error: {name} is not set; this is for build.rs"))
        };
        let folder = PathBuf::from(from_cargo("OUT_DIR")?);
        let [object, bindings, dependencies] =
            ["o", "rs", "d"].map(|extension| folder.join(format!("{}.{extension}", self.name)));
        for name in SETTINGS {
            println!("cargo::rerun-if-env-changed={name}");
        }
        let program = find_program()?;
        let output = Command::new(&program)
            .args(["build", "--triple"])
            .arg(from_cargo("TARGET")?)
            .arg("-o")
            .arg(&object)
            .arg("--rust")
            .arg(&bindings)
            .arg("--depfile")
            .arg(&dependencies)
            .args(&self.flags)
            .arg("--")
            .arg(&self.input)
            .output()
            .map_err(|error| format!("error: cannot run '{}': {error}", program.display()))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Err(format!("{messages}error: rcir failed ({})", output.status).into());
        }
        for line in messages.lines() {
            println!("cargo::warning={line}");
        }
        println!("cargo::rerun-if-changed={}", program.display());
        for path in depfile::prerequisites(&fs::read_to_string(dependencies)?) {
            println!("cargo::rerun-if-changed={path}");
        }
        // Cargo reads `:` and `=` in a library's name as its own syntax.
        let library = self.name.replace([':', '='], "_");
        cc::Build::new()
            .object(object)
            .try_compile(&format!("rcir_{library}"))?;
        Ok(bindings)
    }
}

/// The whole path, so that cargo can watch the file.
fn find_program() -> Result<PathBuf, &'static str> {
    let name = PathBuf::from(env::var_os("RCIR").unwrap_or_else(|| "rcir".into()));
    if name.components().count() > 1 {
        return Ok(name);
    }
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
        .ok_or("error: cannot find the 'rcir' program; put it on PATH, or set RCIR to its path")
}
