# shellcheck shell=bash disable=SC2034,SC2154
flags=(--registration=manual --default-stream=per-thread)
finish() { cc -c image.s -o "$out/image.o"; }
