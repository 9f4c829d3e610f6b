//! A stand-in for libcudart and libamdhip64 that prints each call and runs no device code.
//!
//! The trace holds no address that the library can name: images, kernels, allocations, streams
//! and events are numbered in the order that they appear. One lock orders all calls.
//! `docs/tracing.md` is the manual.
//!
//! The modules under `api` are the C entry points. Their callers promise what the vendors'
//! headers ask for, and every `SAFETY` note there rests on that promise.

#[macro_use]
mod call;

mod api;
mod arguments;
mod contents;
mod failures;
mod handles;
mod regions;
mod registry;
mod status;
