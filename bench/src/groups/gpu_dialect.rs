//! `rcir build` on the `gpu` dialect, beside upstream's three tools. Both optimise at level 2.

use crate::bench::Bench;
use crate::row::Target::Better;
use crate::row::{Row, counted};
use anyhow::Result;
use std::fmt::Write;

const PEER: &str = "mlir-opt, mlir-translate, llc";
const KERNELS_IN_A_MODULE: usize = 25;

/// Kernels that each sum a polynomial over a vector, and a host function that launches them all.
fn program(count: usize) -> Result<String> {
    let (mut device, mut host) = (String::new(), String::new());
    for first in (0..count).step_by(KERNELS_IN_A_MODULE) {
        writeln!(device, "gpu.module @m{first} {{")?;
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

/// mlir-opt's flags for the same image as `--arch=ARCH`.
fn peer_flags(arch: &str) -> String {
    let format = match arch {
        "compute_90" => "isa",
        "sm_90" => "fatbin",
        _ => {
            return format!(
                "--convert-scf-to-cf --rocdl-attach-target='chip={arch} O=2' --convert-gpu-to-rocdl --gpu-to-llvm \
                 --reconcile-unrealized-casts --gpu-module-to-binary=toolkit=rocm"
            );
        }
    };
    format!(
        "--gpu-lower-to-nvvm-pipeline='cubin-chip=sm_90 cubin-features=+ptx80 cubin-format={format} opt-level=2'"
    )
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    // Upstream looks for ld.lld in a folder laid out as ROCm's.
    bench.run(concat!(
        "mkdir rocm && ln -s ",
        env!("LLVM_SYS_221_PREFIX"),
        " rocm/llvm"
    ))?;
    let mut rows = Vec::new();
    for (count, target) in [(1, Better(2.0)), (bench.size(200), Better(1.0))] {
        bench.write("in.mlir", program(count)?)?;
        for arch in ["compute_90", "sm_90", "gfx90a"] {
            bench.write("flags", peer_flags(arch))?;
            let [ours, theirs] = bench.race([
                &format!("rcir build in.mlir --arch={arch} -O2 -o out/ours.o"),
                "mlir-opt @flags in.mlir -o out/peer.mlir \
                 && mlir-translate --mlir-to-llvmir out/peer.mlir -o out/peer.ll \
                 && llc -O2 -filetype=obj -relocation-model=pic out/peer.ll -o out/peer.o",
            ])?;
            let work = format!(
                "{} in the gpu dialect to an object, {arch}",
                counted(count, "kernels")
            );
            rows.push(
                Row::new(&work, ours.time, PEER, theirs.time, target).charted_if(arch == "sm_90"),
            );
        }
    }
    Ok(rows)
}
