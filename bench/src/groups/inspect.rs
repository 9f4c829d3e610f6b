//! `rcir inspect` on a large library.

use crate::bench::Bench;
use crate::row::Row;
use crate::row::Target::Better;
use anyhow::Result;

/// It lists names alone. With `-elf` it gives the parameters too, and takes far longer.
const PEER: &str = "cuobjdump -symbols";

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let (name, folder) = match bench.size(2) {
        1 => ("libcudadevrt.a", "cuda/lib"),
        _ => ("libnccl.so.2", "nccl/lib"),
    };
    let [ours, theirs] = bench.race([
        &format!("rcir inspect {folder}/{name}"),
        &format!("{PEER} {folder}/{name}"),
    ])?;
    let work = format!("`rcir inspect` on {name}");
    Ok(vec![
        Row::new(&work, ours.time, PEER, theirs.time, Better(2.0)).charted_if(true),
        Row::new(&work, ours.memory, PEER, theirs.memory, Better(4.0)),
    ])
}
