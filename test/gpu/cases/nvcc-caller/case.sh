# shellcheck shell=bash disable=SC2034,SC2154
libraries=(libstdc++.so.6)
# Otherwise nvcc wants a template kernel's definition in the file that launches it.
finish() { "$cuda/bin/nvcc" -arch="$arch" -static-global-template-stub=false -c host/launch.cu -o "$out/launch.o"; }
