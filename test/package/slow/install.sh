# `cargo install --git` of the last commit, from scratch and without the repository's cargo settings.
# RUN: bash %s %t
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../../Inputs/script.sh"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

git clone --quiet "$root" repository
unset MLIR_SYS_220_PREFIX TABLEGEN_220_PREFIX LLVM_SYS_221_PREFIX
PATH=$LLVM_PREFIX/bin:$PATH cargo install --locked --git "file://$PWD/repository" rcir --root installed
rm -rf repository

cp "$root"/examples/hello/* .
installed/bin/rcir build hello.mlir -o hello.o --header=hello.h
installed/bin/rcir-opt --lower-prepare hello.mlir | installed/bin/rcir-translate --mlir-to-llvmir -o hello.ll
installed/bin/rcir-offload-wrapper --kind=cuda saxpy.fatbin -o wrapper.bc
cc main.c hello.o "${trace[@]}" -o program
# RAN: cudaLaunchKernel saxpy
# RAN: saxpy_launch returned 0
check RAN ./program
