//! Readers and writers for GPU device images.
