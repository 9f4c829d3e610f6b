# The commands in the manual work, and print what it shows. Those that install something, need a
# GPU or start the tests are in blocks marked `sh unrun`.
# RUN: env CUDA_PATH=%{cuda} NCCL_PATH=%{nccl} bash %s %t
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../Inputs/script.sh"

top=$PWD
ln -s "$CUDA_PATH/lib/libcudart.so.13" libcudart.so
export LIBRARY_PATH=$top LD_LIBRARY_PATH=$CUDA_PATH/lib
export CARGO_TARGET_DIR=$top/cargo CARGO_BUILD_BUILD_DIR=$top/cargo CARGO_NET_OFFLINE=true

# follow FILES PAGE...: in a fresh stand-in for the checkout, where the function FILES has put what the pages name.
follow() {
  cd "$(mktemp -d -p "$top")"
  mkdir target
  cp -r "$root/examples" .
  ln -s "$root/integrations" .
  ln -s "$bin" target
  "$1"
  shift
  python3 "$inputs/follow.py" "${@/#/$root/}"
}

hello() {
  cp examples/hello/* .
}

a_module() {
  hello
  mv hello.mlir in.mlir
}

an_image() {
  cp examples/hello/saxpy.fatbin kernels.fatbin
  sed s/hello.h/kernels.h/ examples/hello/main.c >main.c
}

an_object() {
  an_image
  rcir build kernels.fatbin -o kernels.o --header=kernels.h
}

images_to_wrap() {
  an_image
  touch a.img b.img kernels.hipfb
  echo 'int main(void) { return 0; }' >main.c
  cc -xc -c /dev/null -o host.o
  ln -sf "$bin/librcir_trace.so" "$top/libamdhip64.so"
}

gpu_dialect() {
  cp examples/saxpy/* .
  cp examples/reduction/kernels.mlir in.mlir
}

nccl() {
  mkdir -p sdk/nvidia
  ln -s "$CUDA_PATH" "$NCCL_PATH" sdk/nvidia
  ln -s "$NCCL_PATH/lib/libnccl_device.bc" .
  cp examples/nccl/all_reduce.mlir kernels.mlir
}

follow true README.md
for tutorial in shipping-kernels front-end research; do
  follow true docs/start.md docs/tutorials/$tutorial.md
done
follow true docs/library.md docs/install.md docs/testing.md
follow true docs/build-systems.md
follow hello docs/linking.md
follow a_module docs/tools.md
follow an_image docs/images.md docs/bindings.md
follow an_object docs/tracing.md
follow images_to_wrap docs/offload-wrapper.md
follow gpu_dialect docs/gpu-dialect.md docs/device-code.md
follow nccl docs/device-libraries.md docs/nccl.md
