//! The NCCL example, from the `gpu` dialect to an object with its PTX. All optimise at level 2.

use crate::bench::Bench;
use crate::row::Row;
use crate::row::Target::{self, Better};
use anyhow::Result;

const EXAMPLE: &str = "root/examples/nccl/all_reduce.mlir";
const LIBRARY: &str = "nccl/lib/libnccl_device.bc";

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    // Upstream drops the kernel's llvm.byval and checks nothing, so it does a little less.
    let target = format!(
        r#"@all_reduce [#nvvm.target<O = 2, chip = "sm_90", features = "+ptx90", link = ["{LIBRARY}"]>]"#
    );
    let example = String::from_utf8(bench.read(EXAMPLE)?)?;
    bench.write("peer.mlir", example.replace("@all_reduce", &target))?;
    let device = "mlir-opt --convert-scf-to-cf --convert-gpu-to-nvvm --reconcile-unrealized-casts \
                  --gpu-module-to-binary=format=isa peer.mlir -o out/peer.mlir";
    let [ours, theirs, device_alone] = bench.race([
        &format!("rcir build {EXAMPLE} --arch=compute_90 --link={LIBRARY} -O2 -o out/ours.o"),
        &format!(
            "{device} && mlir-translate --mlir-to-llvmir out/peer.mlir -o out/peer.ll \
             && llc -O2 -filetype=obj -relocation-model=pic out/peer.ll -o out/peer.o"
        ),
        device,
    ])?;
    let work = "the NCCL example to an object with PTX";
    Ok(vec![
        Row::new(
            work,
            ours.time,
            "mlir-opt, mlir-translate, llc",
            theirs.time,
            Better(2.0),
        )
        .charted_if(true),
        Row::new(
            work,
            ours.time,
            "mlir-opt alone, which makes no object",
            device_alone.time,
            Target::None,
        ),
    ])
}
