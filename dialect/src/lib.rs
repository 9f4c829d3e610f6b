//! The rcir dialect for MLIR.
