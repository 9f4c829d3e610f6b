# shellcheck shell=bash disable=SC2034,SC2154
sources=examples/matmul
flags=(--arch="$arch")
