# The release archive is small, needs no LLVM, and does the main job wherever it is unpacked.
# RUN: bash %s %t
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../../Inputs/script.sh"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

mkdir "é a"
tar -xf "$("$root/scripts/release" .)" --strip-components=1 -C "é a"
prefix="$PWD/é a"
(($(du -sb "$prefix" | cut -f1) < 200000000))
ldd "$prefix"/bin/* "$prefix"/lib/*.so >libraries.txt
not grep -iE 'llvm|mlir|not found' libraries.txt

cp -r "$prefix/share/doc/rcir/examples/hello" "$root/examples/cmake" .
env -i "$prefix/bin/rcir" build hello/hello.mlir -o hello.o --header=hello.h
env -i "$prefix/bin/rcir-opt" --lower-prepare hello/hello.mlir | env -i "$prefix/bin/rcir-translate" --mlir-to-llvmir -o hello.ll
env -i "$prefix/bin/rcir-offload-wrapper" --kind=cuda hello/saxpy.fatbin -o wrapper.bc
cc -I. hello/main.c hello.o -L"$prefix/lib" -lrcir_trace -o program
# RAN: cudaLaunchKernel saxpy
# RAN: saxpy_launch returned 0
LD_LIBRARY_PATH=$prefix/lib check RAN ./program

PATH=/usr/bin:/bin cmake -S cmake -B build -DCMAKE_PREFIX_PATH="$prefix" -DGPU_RUNTIME="$prefix/lib/librcir_trace.so"
cmake --build build
check RAN build/saxpy
