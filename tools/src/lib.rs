//! Writes the host half of a GPU program.
