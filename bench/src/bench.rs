//! A scratch folder, and the ways to run and measure commands in it.
//!
//! A command is a string: words between spaces, with ` && ` between steps and no other syntax.
//! rcir's, LLVM's and NVIDIA's programs are on `PATH`. The folder holds the links `root` (the
//! repository), `cuda` and `nccl`, so no path needs a space. Files under `out/` that a command
//! names are deleted before each timed run, since replacing a large file costs time of its own.

use crate::probe;
use crate::row::{Figure, Unit};
use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, SectionFlags, elf};
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};
use tempfile::TempDir;

const MOST_ROUNDS: usize = 31;
/// After this long a race stops, once it has three rounds.
const ENOUGH: Duration = Duration::from_secs(5);
/// After this long a race stops in any case.
const TOO_LONG: Duration = Duration::from_secs(20);

pub struct Bench {
    folder: TempDir,
    cache: PathBuf,
    search_path: OsString,
    smoke: bool,
}

/// What a command costs: its steps' times added up, and the largest of their peaks.
#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Figure,
    pub memory: Figure,
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2]
}

impl Bench {
    pub fn new(smoke: bool) -> Result<Self> {
        let program = env::current_exe()?;
        let programs = program.parent().context("no folder holds this program")?;
        let root = programs.join("../..").canonicalize()?;
        let sdk = root.join(".deps/sdk/nvidia");
        let cache = root.join("target/bench/cache");
        fs::create_dir_all(&cache)?;

        let folder = TempDir::new_in(root.join("target/bench"))?;
        fs::create_dir(folder.path().join("out"))?;
        symlink(&root, folder.path().join("root"))?;
        symlink(sdk.join("cu13"), folder.path().join("cuda"))?;
        symlink(sdk.join("nccl"), folder.path().join("nccl"))?;

        let llvm = Path::new(env!("LLVM_SYS_221_PREFIX"));
        let mut search = vec![programs.into(), llvm.join("bin"), sdk.join("cu13/bin")];
        search.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        Ok(Self {
            folder,
            cache,
            search_path: env::join_paths(search)?,
            smoke,
        })
    }

    /// The size of input to use in place of `full`: the same, except in a smoke test.
    pub fn size(&self, full: usize) -> usize {
        if self.smoke {
            full.div_ceil(1000)
        } else {
            full
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.path(name), contents).with_context(|| format!("cannot write '{name}'"))
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path(name)).with_context(|| format!("cannot read '{name}'"))
    }

    fn execute(&self, program: impl Into<OsString>, arguments: &str, step: &str) -> Result<String> {
        let output = Command::new(program.into())
            .args(arguments.split_whitespace())
            .current_dir(&self.folder)
            .env("PATH", &self.search_path)
            .output()
            .with_context(|| format!("cannot start `{step}`"))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{step}` failed\n{errors}");
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }

    /// Runs a command without measuring it, and gives its output.
    pub fn run(&self, command: &str) -> Result<String> {
        let run_step = |step: &str| {
            let (program, arguments) = step.split_once(' ').unwrap_or((step, ""));
            self.execute(program, arguments, step)
        };
        command.split(" && ").map(run_step).collect()
    }

    /// Makes `output` from `input` by a slow command, or takes it from an earlier run.
    pub fn run_cached(&self, command: &str, input: &str, output: &str) -> Result<()> {
        let mut key = DefaultHasher::new();
        (command, self.read(input)?).hash(&mut key);
        let cached = self.cache.join(format!("{:016x}", key.finish()));
        if !cached.exists() {
            self.run(command)?;
            fs::rename(self.path(output), &cached)?;
        }
        fs::copy(cached, self.path(output))?;
        Ok(())
    }

    fn measure(&self, command: &str) -> Result<(f64, f64)> {
        for word in command.split(' ').filter(|word| word.starts_with("out/")) {
            if self.path(word).exists() {
                fs::remove_file(self.path(word))?;
            }
        }
        let (mut seconds, mut bytes) = (0.0, 0.0_f64);
        for step in command.split(" && ") {
            let arguments = format!("{} {step}", probe::FLAG);
            let report = self.execute(env::current_exe()?, &arguments, step)?;
            let (time, memory) = report.trim().split_once(' ').context("no measurement")?;
            seconds += time.parse::<f64>()?;
            bytes = bytes.max(memory.parse()?);
        }
        Ok((seconds, bytes))
    }

    /// Runs the commands in turn, round after round, and gives the median cost of each.
    pub fn race<const N: usize>(&self, commands: [&str; N]) -> Result<[Cost; N]> {
        let mut samples = [const { Vec::new() }; N];
        let start = Instant::now();
        for round in 1..=MOST_ROUNDS {
            for (command, samples) in commands.iter().zip(&mut samples) {
                samples.push(self.measure(command)?);
            }
            if self.smoke || start.elapsed() > if round < 3 { TOO_LONG } else { ENOUGH } {
                break;
            }
        }
        Ok(samples.map(|samples| {
            let (seconds, bytes) = samples.into_iter().unzip();
            let time = Figure(median(seconds), Unit::Seconds);
            Cost {
                time,
                memory: Figure(median(bytes), Unit::Memory),
            }
        }))
    }

    /// The instructions that a program executes, the dynamic loader's among them.
    pub fn instructions(&self, command: &str) -> Result<Figure> {
        self.run(&format!(
            "valgrind --tool=callgrind --callgrind-out-file=out/counts {command}"
        ))?;
        let counts = String::from_utf8(self.read("out/counts")?)?;
        let total = counts
            .lines()
            .find_map(|line| line.strip_prefix("totals: "));
        Ok(Figure(
            total.context("callgrind gave no total")?.parse()?,
            Unit::Instructions,
        ))
    }

    /// The bytes of an object that are loaded into memory, apart from its device images.
    pub fn code_size(&self, name: &str) -> Result<Figure> {
        let bytes = self.read(name)?;
        let object = object::File::parse(&*bytes)?;
        let counted = object.sections().filter(|section| {
            let is_loaded = matches!(section.flags(),
                SectionFlags::Elf { sh_flags } if sh_flags & u64::from(elf::SHF_ALLOC) != 0);
            is_loaded && !section.name().is_ok_and(|name| name.ends_with("_fatbin"))
        });
        Ok(Figure(
            counted.map(|section| section.size() as f64).sum(),
            Unit::Code,
        ))
    }
}
