//! `rcir build`, with its image check, beside clang on the same kernels and image.
//!
//! The targets are for the default style. The other is measured for comparison.

use crate::bench::Bench;
use crate::inputs::{self, CLANG, RUNTIMES, STYLES, title, write_program};
use crate::row::Target::{self, Better, Within};
use crate::row::{Row, counted};
use anyhow::Result;
use rcir_harness::{Program, Recipe, Runtime, Types};

/// The default style runs as users run it. The other does clang's work at clang's level.
fn build(style: &str, flags: &str) -> String {
    let level = if style == STYLES[0] { "" } else { "-O0" };
    format!("rcir build in.mlir --style={style} {level} {flags}")
}

/// Compares the two styles with clang. `targets` are for time, then memory, then code size,
/// and only those that have one are reported.
fn to_object(bench: &Bench, what: &str, runtime: Runtime, targets: &[Target]) -> Result<Vec<Row>> {
    let [compact, full] = STYLES.map(|style| build(style, &format!("-o out/{style}.o")));
    let clang = inputs::clang(runtime, "-O0 -emit-obj -o out/peer.o");
    let [compact, full, clang] = bench.race([&compact, &full, &clang])?;
    let theirs = [clang.time, clang.memory, bench.code_size("out/peer.o")?];

    let mut rows = Vec::new();
    for (style, cost) in STYLES.into_iter().zip([compact, full]) {
        let work = format!("{what} to an object, {}, {style} style", title(runtime));
        let ours = [
            cost.time,
            cost.memory,
            bench.code_size(&format!("out/{style}.o"))?,
        ];
        for (index, &target) in targets.iter().enumerate() {
            let target = if style == STYLES[0] {
                target
            } else {
                Target::None
            };
            let is_headline = runtime == Runtime::Cuda && matches!(target, Better(2.0..));
            let row = Row::new(&work, ours[index], CLANG, theirs[index], target);
            rows.push(row.charted_if(is_headline));
        }
    }
    Ok(rows)
}

fn to_other_outputs(bench: &Bench, what: &str, runtime: Runtime) -> Result<[Row; 3]> {
    let [compact, full] = STYLES.map(|style| build(style, "--emit=llvm -o out/a.ll"));
    let clang = inputs::clang(runtime, "-O0 -emit-llvm -o out/a.ll");
    let [compact, full, clang] = bench.race([&compact, &full, &clang])?;
    let [with_header, without] = bench.race([
        "rcir build in.mlir -o out/a.o --header out/a.h",
        "rcir build in.mlir -o out/a.o",
    ])?;

    let work = |output, style| format!("{what} to {output}, {}, {style} style", title(runtime));
    let header = work("an object and a header", STYLES[0]);
    Ok([
        Row::new(
            &work("LLVM IR", STYLES[0]),
            compact.time,
            CLANG,
            clang.time,
            Better(2.0),
        ),
        Row::new(
            &work("LLVM IR", STYLES[1]),
            full.time,
            CLANG,
            clang.time,
            Target::None,
        ),
        Row::new(
            &header,
            with_header.time,
            "rcir, no header",
            without.time,
            Within(1.5),
        ),
    ])
}

pub fn kernels(bench: &Bench) -> Result<Vec<Row>> {
    let sizes: [(usize, &[Target]); 3] = [
        (1, &[Better(2.0)]),
        (1_000, &[Better(1.0)]),
        (10_000, &[Better(3.0), Better(2.0), Better(2.0)]),
    ];
    let mut rows = Vec::new();
    for runtime in RUNTIMES {
        let mut what = String::new();
        for (count, targets) in sizes {
            let count = bench.size(count);
            what = counted(count, "kernels");
            write_program(bench, &Program::random(&inputs::kernels(count)), runtime)?;
            rows.extend(to_object(bench, &what, runtime, targets)?);
        }
        rows.extend(to_other_outputs(bench, &what, runtime)?);
    }
    Ok(rows)
}

pub fn data(bench: &Bench) -> Result<Vec<Row>> {
    let count = bench.size(10_000);
    let with_structs = Recipe {
        types: Types::Structs,
        ..inputs::kernels(count)
    };
    let recipes = [
        ("variables", inputs::variables(count)),
        ("kernels with structs", with_structs),
    ];
    let mut rows = Vec::new();
    for (noun, recipe) in recipes {
        let program = Program::random(&recipe);
        for runtime in RUNTIMES {
            write_program(bench, &program, runtime)?;
            rows.extend(to_object(
                bench,
                &counted(count, noun),
                runtime,
                &[Better(2.0)],
            )?);
        }
    }
    Ok(rows)
}
