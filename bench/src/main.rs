//! Times rcir beside its peers, and prints Markdown. `bench/run` builds and starts it.
//!
//! To add a group, write a `fn(&Bench) -> Result<Vec<Row>>` under `groups/` and list it there.

mod bench;
mod chart;
mod groups;
mod inputs;
mod machine;
mod probe;
mod row;

use anyhow::{Context, Result, ensure};
use bench::Bench;
use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};
use groups::GROUPS;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

/// Times rcir beside its peers, and prints Markdown
#[derive(Parser)]
struct Options {
    /// The groups to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(
        GROUPS.iter().map(|group| PossibleValue::new(group.name).help(group.title))
    ))]
    groups: Vec<String>,

    /// Also draw the main comparisons in this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,

    /// Run each command once on tiny inputs: a test of the benchmark, whose figures mean nothing
    #[arg(long)]
    smoke: bool,
}

fn main() -> Result<()> {
    if env::args_os()
        .nth(1)
        .is_some_and(|word| word == probe::FLAG)
    {
        return probe::main(env::args_os().skip(2));
    }
    let options = Options::parse();
    let start = Instant::now();
    println!("{}", machine::describe(&Bench::new(options.smoke)?)?);

    let (mut rows, mut failed) = (Vec::new(), Vec::new());
    let chosen = |name| options.groups.is_empty() || options.groups.iter().any(|g| g == name);
    for group in GROUPS.iter().filter(|group| chosen(group.name)) {
        let start = Instant::now();
        match (group.run)(&Bench::new(options.smoke)?) {
            Ok(new) => {
                println!("\n### {}\n\n{}", group.title, row::table(&new));
                rows.extend(new);
            }
            Err(error) => {
                eprintln!("error: {error:#}");
                failed.push(group.name);
            }
        }
        eprintln!("{} took {:.0?}", group.name, start.elapsed());
    }

    let verdicts: Vec<_> = rows.iter().filter_map(row::Row::is_met).collect();
    let met = verdicts.iter().filter(|&&met| met).count();
    let seconds = start.elapsed().as_secs();
    println!(
        "\n{met} of {} targets met. The run took {seconds} s.",
        verdicts.len()
    );
    if let Some(path) = options.chart {
        fs::write(&path, chart::draw(&rows))
            .with_context(|| format!("cannot write '{}'", path.display()))?;
    }
    ensure!(
        failed.is_empty(),
        "these groups failed: {}",
        failed.join(", ")
    );
    Ok(())
}
