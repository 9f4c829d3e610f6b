# Bytecode that is cut off or damaged is read, or is refused with a message.
# RUN: bash %s %t
# shellcheck shell=bash source=test/bad-input/Inputs/tools.sh
source "$(dirname "$0")/Inputs/tools.sh"

cp "$root"/test/stored/Inputs/{0.1.mlirbc,image.bin} .
size=$(wc -c <0.1.mlirbc)
round=0
for ((at = 4; at < size; at += 41)); do
  tool=${module_tools[round++ % 3]}
  head -c $at 0.1.mlirbc >cut.mlirbc
  refuses "error:" "$tool" cut.mlirbc

  for byte in '\x00' '\x13'; do
    { cat cut.mlirbc && printf %b $byte && tail -c +$((at + 2)) 0.1.mlirbc; } >damaged.mlirbc
    run "$tool" damaged.mlirbc -o out 2>/dev/null || refuses "error:" "$tool" damaged.mlirbc
  done
done

# Deep types overflow the reader's stack, and deep attributes would take it minutes.
{ echo '!a0 = i32' && chain 100000 '!' '!llvm.array<1 x @>' && echo 'llvm.mlir.global @g() : !a100000'; } >types.mlir
{ echo '#a0 = unit' && chain 100000 '#' '[@]' && echo 'module attributes {a.b = #a100000} {}'; } >attributes.mlir
for name in types attributes; do
  (ulimit -S -s 500000 && mlir-opt --mlir-disable-threading --emit-bytecode $name.mlir -o $name.mlirbc)
done
for tool in "${module_tools[@]}"; do
  refuses "types.mlirbc: error: cannot go on" "$tool" types.mlirbc
done
refuses "nested too deeply to read in time" rcir-opt attributes.mlirbc
