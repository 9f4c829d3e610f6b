//! The groups of comparisons. Each gets a fresh scratch folder, and gives one table.

mod build;
mod generated;
mod gpu_dialect;
mod growth;
mod inspect;
mod large_images;
mod nccl;
mod tools;

use crate::bench::Bench;
use crate::row::Row;
use anyhow::Result;

pub struct Group {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(&Bench) -> Result<Vec<Row>>,
}

pub const GROUPS: &[Group] = &[
    Group {
        name: "kernels",
        title: "Kernels, with `rcir build`",
        run: build::kernels,
    },
    Group {
        name: "data",
        title: "Variables and structs, with `rcir build`",
        run: build::data,
    },
    Group {
        name: "nccl",
        title: "Linking a device library",
        run: nccl::run,
    },
    Group {
        name: "tools",
        title: "rcir-opt, rcir-translate and `rcir import`",
        run: tools::run,
    },
    Group {
        name: "inspect",
        title: "Reading a library",
        run: inspect::run,
    },
    Group {
        name: "gpu-dialect",
        title: "The gpu dialect, with `rcir build`",
        run: gpu_dialect::run,
    },
    Group {
        name: "large-images",
        title: "Wrapping an image",
        run: large_images::run,
    },
    Group {
        name: "growth",
        title: "Ten times the input",
        run: growth::run,
    },
    Group {
        name: "generated",
        title: "The generated code",
        run: generated::run,
    },
];
