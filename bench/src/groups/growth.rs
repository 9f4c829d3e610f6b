//! `rcir build` beside itself on a tenth of the input.

use crate::bench::Bench;
use crate::inputs::{self, RUNTIMES, STYLES, title};
use crate::row::Target::Within;
use crate::row::{Row, counted};
use anyhow::Result;
use rcir_harness::{Program, Recipe, Runtime};
use rcir_image::Compression;

const LAUNCHES_PER_FUNCTION: usize = 100;

/// Writes `NAME.mlir` with so many of one thing, and gives the flags that it needs.
type Writer = fn(&Bench, &str, usize, Runtime) -> Result<&'static str>;

/// No compiler makes so large a code object in reasonable time, so only PTX is checked.
fn program(bench: &Bench, name: &str, recipe: Recipe, runtime: Runtime) -> Result<&'static str> {
    let (program, image) = (Program::random(&recipe), format!("{name}.image"));
    bench.write(&format!("{name}.mlir"), program.dialect(runtime, &image))?;
    if runtime == Runtime::Hip {
        return bench.write(&image, "code").map(|()| "--no-check");
    }
    let fatbin = rcir_image::write_fatbin(&[program.ptx().as_bytes()], Compression::None)?;
    bench.write(&image, fatbin).map(|()| "")
}

fn image_and_kernel(number: usize, runtime: Runtime) -> String {
    format!(
        "rcir.fatbin @gpu{number} {} bytes \"code {number}\"\n\
         rcir.kernel @k{number} in @gpu{number} : (i32, !llvm.ptr) -> ()\n",
        runtime.name()
    )
}

fn launches(bench: &Bench, name: &str, count: usize, runtime: Runtime) -> Result<&'static str> {
    let launch = "  rcir.launch @k0 blocks(%n, %n, %n) threads(%n, %n, %n) \
                  args(%n, %p : i32, !llvm.ptr)\n";
    let mut text = image_and_kernel(0, runtime);
    for first in (0..count).step_by(LAUNCHES_PER_FUNCTION) {
        let body = launch.repeat(LAUNCHES_PER_FUNCTION.min(count - first));
        text += &format!("llvm.func @f{first}(%n: i32, %p: !llvm.ptr) {{\n{body}llvm.return\n}}\n");
    }
    bench
        .write(&format!("{name}.mlir"), text)
        .map(|()| "--no-check")
}

fn images(bench: &Bench, name: &str, count: usize, runtime: Runtime) -> Result<&'static str> {
    let text: String = (0..count)
        .map(|number| image_and_kernel(number, runtime))
        .collect();
    bench
        .write(&format!("{name}.mlir"), text)
        .map(|()| "--no-check")
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let subjects: [(&str, Writer); 4] = [
        ("kernels", |b, name, count, runtime| {
            program(b, name, inputs::kernels(count), runtime)
        }),
        ("variables", |b, name, count, runtime| {
            program(b, name, inputs::variables(count), runtime)
        }),
        ("launches", launches),
        ("images", images),
    ];
    let mut rows = Vec::new();
    for (noun, write) in subjects {
        for runtime in RUNTIMES {
            for style in STYLES {
                // The full size everywhere would take most of the benchmark's time.
                let large = if style == STYLES[0] { 100_000 } else { 10_000 };
                let (large, small) = (bench.size(large), bench.size(large / 10));
                write(bench, "small", small, runtime)?;
                let flags = write(bench, "large", large, runtime)?;
                let build = format!("rcir build --style={style} {flags} -o out/a.o");
                let [more, less] = bench.race([
                    &format!("{build} large.mlir"),
                    &format!("{build} small.mlir"),
                ])?;

                let work = format!(
                    "{}, {}, {style} style",
                    counted(large, noun),
                    title(runtime)
                );
                let peer = counted(small, noun);
                rows.push(Row::new(&work, more.time, &peer, less.time, Within(12.0)));
                rows.push(Row::new(
                    &work,
                    more.memory,
                    &peer,
                    less.memory,
                    Within(12.0),
                ));
            }
        }
    }
    Ok(rows)
}
