# The same input gives the same bytes, whatever the folder, the time or the environment.
# RUN: bash %s %t cuda compact --arch=sm_80 --cuda-path=%{cuda}
# RUN: bash %s %t cuda clang --arch=sm_80 --cuda-path=%{cuda}
# RUN: bash %s %t hip compact --arch=gfx90a
# RUN: bash %s %t hip clang --arch=gfx90a
# shellcheck shell=bash source=test/link/Inputs/units.sh
source "$(dirname "$0")/Inputs/units.sh"

device=("${@:4}")
cp "$root/test/Inputs/scale.mlir" .
llvm-as "$root/test/Inputs/scale.ll" -o twice.bc

# outputs INPUTS OUTPUTS: two folders.
outputs() {
  mkdir "$2"
  for emit in obj llvm bc asm mlir; do
    rcir build "$1/a.mlir" --style="$style" --launchers --emit=$emit -o "$2/build.$emit"
  done
  rcir build "$1/scale.mlir" --style="$style" "${device[@]}" --link="$1/twice.bc" -o "$2/scale.o" --header="$2/scale.h" --rust="$2/scale.rs"
  rcir-opt --lower-prepare="style=$style" "$1/a.mlir" -o "$2/opt.mlir"
  rcir-translate --mlir-to-llvmir "$2/opt.mlir" -o "$2/translate.ll"
  for emit in obj bc; do
    rcir-offload-wrapper --kind="$runtime" --emit=$emit "$1/a.image" -o "$2/wrapper.$emit"
  done
}

outputs . first
mkdir "else where"
cp a.mlir a.image scale.mlir twice.bc "else where"
touch -d 2001-02-03 "else where"/*
sleep 1
(cd / && TZ=Asia/Tokyo LC_ALL=C.UTF-8 TMPDIR=$OLDPWD outputs "$OLDPWD/else where" "$OLDPWD/second")
diff -r first second
