//! An image of random bytes to an object or to bitcode.

use crate::bench::Bench;
use crate::inputs::{self, CLANG, RUNTIMES, title};
use crate::row::Row;
use crate::row::Target::{self, Below, Better, Within};
use anyhow::Result;
use rcir_harness::{Program, Runtime};

const LLVM_WRAPPER: &str = "llvm-offload-wrapper";
const LARGEST: usize = 256 << 20;

fn write_image(bench: &Bench, size: usize) -> Result<()> {
    let mut image = vec![0; bench.size(size)];
    fastrand::Rng::with_seed(2027).fill(&mut image);
    bench.write("in.image", image)?;
    // Otherwise the kernel writes it out in the middle of a measurement.
    bench.run("sync in.image").map(drop)
}

fn to_object(bench: &Bench, what: &str, size: usize, runtime: Runtime) -> Result<Vec<Row>> {
    let program = Program::random(&inputs::kernels(1));
    bench.write("in.mlir", program.dialect(runtime, "in.image"))?;
    bench.write("in.cpp", program.cxx(runtime))?;
    let kind = runtime.name();
    // Clang runs apart, so that the quick commands get many rounds.
    let [clang] = bench.race([&inputs::clang(runtime, "-O0 -emit-obj -o out/a")])?;
    let [wrapper, build, copy] = bench.race([
        &format!("rcir-offload-wrapper --kind={kind} --emit=obj in.image -o out/a"),
        "rcir build --no-check in.mlir -o out/a",
        "cp in.image out/a",
    ])?;

    let mut rows = Vec::new();
    for (tool, cost) in [("rcir-offload-wrapper", wrapper), ("`rcir build`", build)] {
        let work = format!("{what} to an object, {}, {tool}", title(runtime));
        if size != LARGEST {
            rows.push(Row::new(&work, cost.time, CLANG, clang.time, Target::None));
            continue;
        }
        let is_headline = runtime == Runtime::Cuda && rows.is_empty();
        rows.extend([
            Row::new(&work, cost.time, CLANG, clang.time, Better(4.0)).charted_if(is_headline),
            Row::new(&work, cost.time, "cp", copy.time, Within(1.5)),
            Row::new(&work, cost.memory, CLANG, clang.memory, Below(150e6)).charted_if(is_headline),
        ]);
    }
    Ok(rows)
}

fn to_bitcode(bench: &Bench, what: &str, size: usize, kind: &str) -> Result<Vec<Row>> {
    let arguments = format!("--kind={} in.image -o out/a", kind.to_lowercase());
    let [ours, theirs] = bench.race([
        &format!("rcir-offload-wrapper {arguments}"),
        &format!("{LLVM_WRAPPER} {arguments}"),
    ])?;
    let work = format!("{what} to bitcode, {kind}, rcir-offload-wrapper");
    let mut rows = vec![Row::new(
        &work,
        ours.time,
        LLVM_WRAPPER,
        theirs.time,
        Better(1.0),
    )];
    if size == LARGEST {
        rows.push(Row::new(
            &work,
            ours.memory,
            LLVM_WRAPPER,
            theirs.memory,
            Better(2.0),
        ));
    }
    Ok(rows)
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (what, size) in [
        ("4 KiB", 4 << 10),
        ("16 MiB", 16 << 20),
        ("256 MiB", LARGEST),
    ] {
        write_image(bench, size)?;
        for runtime in RUNTIMES {
            rows.extend(to_object(bench, what, size, runtime)?);
        }
        for kind in ["CUDA", "HIP", "OpenMP"] {
            rows.extend(to_bitcode(bench, what, size, kind)?);
        }
    }
    Ok(rows)
}
