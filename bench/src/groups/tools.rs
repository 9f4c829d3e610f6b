//! The single steps, each beside the stock tool that is nearest to it.

use crate::bench::Bench;
use crate::inputs::{self, RUNTIMES, STYLES, title, write_program};
use crate::row::Target::{self, Better};
use crate::row::{Row, counted};
use anyhow::Result;
use rcir_harness::{Program, Runtime};

fn lower_and_translate(bench: &Bench, count: usize, runtime: Runtime) -> Result<Vec<Row>> {
    write_program(bench, &Program::random(&inputs::kernels(count)), runtime)?;
    bench.write("empty.mlir", "")?;
    let mut rows = Vec::new();
    for style in STYLES {
        let what = format!(
            "{}, {}, {style} style",
            counted(count, "kernels"),
            title(runtime)
        );
        let lower = format!("rcir-opt --lower-prepare=style={style} in.mlir -o");
        bench.run(&format!("{lower} lowered.mlir"))?;

        let (peer, input, target) = match (count, style) {
            (1, _) => ("mlir-opt on an empty file", "empty.mlir", Better(3.0)),
            (_, "clang") => ("mlir-opt on that output", "lowered.mlir", Better(1.0)),
            _ => ("mlir-opt on that output", "lowered.mlir", Target::None),
        };
        let [ours, theirs] = bench.race([
            &format!("{lower} out/a.mlir"),
            &format!("mlir-opt {input} -o out/a.mlir"),
        ])?;
        let work = format!("`rcir-opt --lower-prepare`, {what}");
        let is_headline = runtime == Runtime::Cuda && style == "clang";
        rows.push(Row::new(&work, ours.time, peer, theirs.time, target).charted_if(is_headline));

        let [ours, theirs] = bench.race([
            "rcir-translate --mlir-to-llvmir lowered.mlir -o out/a.ll",
            "mlir-translate --mlir-to-llvmir lowered.mlir -o out/a.ll",
        ])?;
        let work = format!("`rcir-translate`, {what}");
        rows.push(Row::new(
            &work,
            ours.time,
            "mlir-translate",
            theirs.time,
            Target::None,
        ));
    }
    Ok(rows)
}

/// No other tool writes the dialect, so the peers are those that print each kernel's parameters.
fn import(bench: &Bench, count: usize, runtime: Runtime) -> Result<Row> {
    let program = Program::random(&inputs::kernels(count));
    let (image, peer) = match runtime {
        Runtime::Cuda => {
            bench.write("in.ptx", program.ptx())?;
            bench.run_cached(
                "ptxas -arch=sm_80 -O0 in.ptx -o in.cubin",
                "in.ptx",
                "in.cubin",
            )?;
            ("in.cubin", "cuobjdump -elf")
        }
        Runtime::Hip => {
            write_program(bench, &program, runtime)?;
            ("in.co", "llvm-readelf --notes")
        }
    };
    let [ours, theirs] =
        bench.race([&format!("rcir import {image}"), &format!("{peer} {image}")])?;
    let work = format!(
        "`rcir import`, {}, {}",
        counted(count, "kernels"),
        title(runtime)
    );
    Ok(Row::new(&work, ours.time, peer, theirs.time, Better(2.0)))
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for runtime in RUNTIMES {
        for count in [1, 10_000] {
            rows.extend(lower_and_translate(bench, bench.size(count), runtime)?);
        }
        rows.push(import(bench, bench.size(1_000), runtime)?);
    }
    Ok(rows)
}
