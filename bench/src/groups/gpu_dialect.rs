//! `rcir build` on the `gpu` dialect, beside upstream's three tools. Both optimise at level 2.

use crate::bench::Bench;
use crate::row::Target::Better;
use crate::row::{Row, counted};
use anyhow::Result;
use std::fmt::Write;

const PEER: &str = "mlir-opt, mlir-translate, llc";
const KERNELS_IN_A_MODULE: usize = 25;

/// Kernels that each sum a polynomial over a vector, and a host function that launches them all.
fn program(count: usize, target: &str) -> Result<String> {
    let (mut device, mut host) = (String::new(), String::new());
    for first in (0..count).step_by(KERNELS_IN_A_MODULE) {
        writeln!(device, "gpu.module @m{first} [{target}] {{")?;
        for kernel in first..count.min(first + KERNELS_IN_A_MODULE) {
            writeln!(
                device,
                "gpu.func @k{kernel}(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) kernel {{
                  %c0 = arith.constant 0 : index
                  %c1 = arith.constant 1 : index
                  %a = arith.constant {kernel}.5 : f32
                  %i = gpu.thread_id x
                  %inside = arith.cmpi ult, %i, %n : index
                  scf.if %inside {{
                    %sum = scf.for %j = %c0 to %i step %c1 iter_args(%so_far = %a) -> f32 {{
                      %value = memref.load %x[%j] : memref<?xf32>
                      %scaled = arith.mulf %so_far, %a : f32
                      %next = arith.addf %scaled, %value : f32
                      scf.yield %next : f32
                    }}
                    memref.store %sum, %y[%i] : memref<?xf32>
                  }}
                  gpu.return
                }}"
            )?;
            writeln!(
                host,
                "gpu.launch_func @m{first}::@k{kernel} blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
                   args(%x : memref<?xf32>, %y : memref<?xf32>, %n : index)"
            )?;
        }
        device.push_str("}\n");
    }
    Ok(format!(
        "module attributes {{gpu.container_module}} {{
          {device}
          func.func @run(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {{
            %c1 = arith.constant 1 : index
            {host}
            return
          }}
        }}"
    ))
}

const NVIDIA: &str = r#"#nvvm.target<O = 2, chip = "sm_90", features = "+ptx80">"#;
const AMD: &str = r#"#rocdl.target<O = 2, chip = "gfx90a">"#;

/// For each `--arch`: the target, upstream's dialect, and its option for the same kind of image.
const ARCHS: [[&str; 4]; 3] = [
    ["compute_90", NVIDIA, "nvvm", "format=isa"],
    ["sm_90", NVIDIA, "nvvm", "format=fatbin"],
    ["gfx90a", AMD, "rocdl", "toolkit=rocm"],
];

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    // Upstream looks for ld.lld in a folder laid out as ROCm's.
    bench.run(concat!(
        "mkdir rocm && ln -s ",
        env!("LLVM_SYS_221_PREFIX"),
        " rocm/llvm"
    ))?;
    let mut rows = Vec::new();
    for (count, goal) in [(1, Better(2.0)), (bench.size(200), Better(1.0))] {
        for [arch, target, dialect, option] in ARCHS {
            bench.write("in.mlir", program(count, target)?)?;
            let [ours, theirs] = bench.race([
                &format!("rcir build in.mlir --arch={arch} -O2 -o out/ours.o"),
                &format!(
                    "mlir-opt in.mlir --convert-scf-to-cf --convert-gpu-to-{dialect} --gpu-to-llvm \
                     --reconcile-unrealized-casts --gpu-module-to-binary={option} -o out/peer.mlir \
                     && mlir-translate --mlir-to-llvmir out/peer.mlir -o out/peer.ll \
                     && llc -O2 -filetype=obj -relocation-model=pic out/peer.ll -o out/peer.o"
                ),
            ])?;
            let work = format!(
                "{} in the gpu dialect to an object, {arch}",
                counted(count, "kernels")
            );
            rows.push(
                Row::new(&work, ours.time, PEER, theirs.time, goal).charted_if(arch == "sm_90"),
            );
        }
    }
    Ok(rows)
}
