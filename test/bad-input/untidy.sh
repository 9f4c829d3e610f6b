# Line ends, a byte order mark and the spelling of a path change nothing.
# RUN: bash %s %t
# shellcheck shell=bash source=test/bad-input/Inputs/tools.sh
source "$(dirname "$0")/Inputs/tools.sh"

untidy() {
  printf '\xef\xbb\xbf'
  printf '%s' "$(sed 's/$/\r/' "$1")"
}

odd="é ü's \$#%"
mkdir "$odd"
cp saxpy.fatbin "$odd"
for file in hello.mlir lowered.mlir; do
  untidy $file >"$odd/$file"
done

# same FILE TOOL
same() {
  run "$2" "$1" -o expected
  run "$2" "$odd/$1" -o "$odd/out put"
  cmp expected "$odd/out put"
}
same hello.mlir "rcir build"
same hello.mlir "rcir-opt --lower-prepare"
same lowered.mlir "rcir-translate --mlir-to-llvmir"
same saxpy.fatbin "rcir build"
same saxpy.fatbin "rcir-offload-wrapper --kind=cuda"
untidy "$root/test/Inputs/scale.mlir" >"$odd/scale.mlir"
cp "$root/test/Inputs/scale.mlir" .
llvm-as "$root/test/Inputs/scale.ll" -o twice.bc
same scale.mlir "rcir build --arch=compute_80 --link=twice.bc"
same scale.mlir "rcir build --arch=gfx90a --link=twice.bc"

rcir import "$odd/saxpy.fatbin" -o imported.mlir
rcir build imported.mlir -o imported.o

printf '.version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n)\n{\nret;\n}\n' >k.ptx
untidy k.ptx >"$odd/k.ptx"
# PTX: k
for folder in . "$odd"; do
  rcir build "$folder/k.ptx" -o k.o --header="$folder/k.h"
  check PTX rcir inspect k.o
done
cmp k.h "$odd/k.h"

printf '%s\n' "\"$odd/hello.mlir\"" -o response.out >flags
untidy flags >untidy-flags
for tool in "${module_tools[@]:0:2}"; do
  run "$tool" @untidy-flags
  rm response.out
done
