//! A tracing stand-in for the CUDA and HIP runtimes.
