# shellcheck shell=bash disable=SC2034,SC2154
nvcc_flags=(-rdc=true)
finish() { "$cuda/bin/nvcc" -L"$cuda/lib" -arch="$arch" -dlink "$out"/*.o -o "$out/link.o"; }
