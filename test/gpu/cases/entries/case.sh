# shellcheck shell=bash disable=SC2034,SC2154
flags=(--registration=entries)
finish() {
  "$LLVM_PREFIX/bin/llvm-offload-wrapper" --kind=cuda kernels.fatbin -o wrapper.bc
  "$LLVM_PREFIX/bin/clang" -w -fPIC -c wrapper.bc -o "$out/wrapper.o"
}
