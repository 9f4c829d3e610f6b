//! Safe wrappers for the parts of MLIR and LLVM that melior lacks.
