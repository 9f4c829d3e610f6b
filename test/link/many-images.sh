# The compact style registers a run of small images in one loop. The runtime sees no difference.
# RUN: bash %s %t 1 internal
# RUN: bash %s %t 2 ,internal,linkonce_odr
# RUN: bash %s %t 3 ,
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../Inputs/script.sh"

python3 "$inputs/many_images.py" "$2" "$3" >in.mlir
for style in clang compact; do
  rcir build in.mlir --no-check --style=$style -o $style.o
  clang "$inputs/many-images.c" $style.o "${trace[@]}" -o program
  ./program >$style.txt 2>&1
done
diff clang.txt compact.txt
not grep -e ' -> ' compact.txt
[[ $(grep -c LaunchKernel compact.txt) == $(grep -c rcir.launch in.mlir) ]]
diff <(sed -n 's/^value //p' compact.txt) <(sed -nE 's/.*managed.*\(([0-9]+) : i32\).*/\1/p' in.mlir)
(($(nm compact.o | grep -c module_ctor) * 3 < $(nm clang.o | grep -c module_ctor)))

for triple in aarch64-linux-gnu powerpc64le-linux-gnu x86_64-pc-windows-msvc arm64-apple-macosx; do
  rcir build in.mlir --no-check --triple=$triple -o other.o
done
