//! LLVM IR, objects, headers and bindings from rcir modules.
