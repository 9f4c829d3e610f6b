# shellcheck shell=bash disable=SC2034,SC2154
sources=examples/nccl
flags=(--arch="$arch" --link="$nccl/lib/libnccl_device.bc")
libraries=(libnccl.so.2)
