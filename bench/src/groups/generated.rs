//! The instructions that generated code executes, over a runtime that does nothing.

use crate::bench::Bench;
use crate::inputs::{self, RUNTIMES, STYLES, title, write_program};
use crate::row::Target::Better;
use crate::row::{Figure, Row, counted};
use anyhow::Result;
use rcir_harness::{Program, Runtime};

const PEER: &str = "clang -O2";
const LAUNCHED_KERNELS: usize = 1_000;

/// A program that launches the first kernels once for each of its arguments.
fn caller(program: &Program, runtime: Runtime, launched: usize) -> String {
    let mut text = program.cxx_declarations(runtime);
    text += "int main(int count, char **) {\n  while (--count) {\n";
    for kernel in &program.kernels[..launched] {
        let arguments = vec!["{}"; kernel.params.len()].join(", ");
        text += &format!("    {}<<<1, 1>>>({arguments});\n", kernel.name);
    }
    text + "  }\n}\n"
}

/// The count for starting and ending the program, and the mean for one launch.
fn count(bench: &Bench, object: &str, launched: usize) -> Result<[Figure; 2]> {
    bench.run(&format!(
        "clang -fuse-ld=lld -Wl,-z,now caller.o {object} ./idle.so -o program"
    ))?;
    let idle @ Figure(base, unit) = bench.instructions("./program")?;
    let Figure(busy, _) = bench.instructions("./program once")?;
    Ok([idle, Figure((busy - base) / launched as f64, unit)])
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let program = Program::random(&inputs::kernels(bench.size(10_000)));
    let launched = bench.size(LAUNCHED_KERNELS);
    let start_up = format!(
        "start-up and exit with {}",
        counted(program.kernels.len(), "kernels")
    );
    bench.run("clang -O2 -shared -fPIC root/bench/inputs/idle_runtime.c -o idle.so")?;

    let mut rows = Vec::new();
    for runtime in RUNTIMES {
        write_program(bench, &program, runtime)?;
        bench.write("caller.cpp", caller(&program, runtime, launched))?;
        let host = inputs::clang_host(runtime);
        bench.run(&format!(
            "{host} -O2 -cuid=caller -emit-obj caller.cpp -o caller.o"
        ))?;
        bench.run_cached(
            &inputs::clang(runtime, "-O2 -emit-obj -o peer.o"),
            "in.cpp",
            "peer.o",
        )?;
        let theirs = count(bench, "peer.o", launched)?;

        for style in STYLES {
            bench.run(&format!("rcir build in.mlir --style={style} -o ours.o"))?;
            let ours = count(bench, "ours.o", launched)?;
            for (index, what) in [&start_up, "a launch"].into_iter().enumerate() {
                let work = format!("{what}, {}, {style} style", title(runtime));
                rows.push(Row::new(
                    &work,
                    ours[index],
                    PEER,
                    theirs[index],
                    Better(1.0),
                ));
            }
        }
    }
    Ok(rows)
}
