# shellcheck shell=bash disable=SC2034
# For the tests that lit runs as `bash %s %t RUNTIME STYLE`. Writes the modules a.mlir and b.mlir, and their images.
# shellcheck source=test/Inputs/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../Inputs/script.sh"
inputs=$root/test/link/Inputs
runtime=$2 style=$3
cc=(clang -O1 "-DRUNTIME=$runtime" "-I$inputs")

for unit in a b; do
  sed "s/UNIT/$unit/g; s/RUNTIME/$runtime/" "$inputs/unit.mlir" >$unit.mlir
  case $runtime in
  cuda) device=(--offload-arch=sm_80 -S --cuda-feature=+ptx80) ;;
  hip) device=(--offload-arch=gfx90a -c) ;;
  esac
  clang -x "$runtime" "${device[@]}" --offload-device-only -nogpuinc -nogpulib -O1 -DUNIT=$unit "$inputs/unit.cu" -o $unit.image
done

# build_units EXTENSION FLAG...
build_units() {
  for unit in a b; do
    rcir build $unit.mlir -o "$unit.$1" --style="$style" --launchers --prefix=$unit "${@:2}"
  done
}

# every_way FLAG...: links these with every-way.c's main among them, and runs the program.
every_way() {
  echo "linking $*"
  clang "$@" "${trace[@]}" -o program
  ./program >trace.txt 2>&1
  sed -nE 's/^.*LaunchKernel (\w+) in .*0x0*(\w+)\)$/\1 \2/p; s/^.*MemcpyToSymbol.*&(\w+).*/\1/p; / -> /p' trace.txt |
    diff - "$inputs/every-way.txt"
  [[ $(grep -c 'RegisterFatBinary ' trace.txt) == 2 && $(grep -c UnregisterFatBinary trace.txt) == 2 ]]
}
