# Text that would exhaust the stack, the memory or the user's patience.
# RUN: bash %s %t
# shellcheck shell=bash source=test/bad-input/Inputs/tools.sh
source "$(dirname "$0")/Inputs/tools.sh"

repeat() {
  printf "$1%.0s" $(seq "$2")
}

repeat 'module {' 100000 >regions.mlir
{ echo '!a0 = i32' && chain 100000 '!' '!llvm.array<1 x @>'; } >deep.mlir
{ echo '!a0 = i32' && chain 64 '!' '!llvm.struct<(@, @)>'; } >wide.mlir
{ echo '#a0 = loc(unknown)' && chain 64 '#' 'loc(fused[@, "name"(@)])'; } >locations.mlir
echo "#map = affine_map<(d0, d1) -> (d0$(repeat ' + d1 mod 3' 100000))>" >sum.mlir
echo "#map = affine_map<(d0) -> ($(repeat ' -' 100000) d0)>" >signs.mlir
for tool in "${module_tools[@]}"; do
  refuses "regions.mlir:1:2056: error: brackets are nested more than 256 deep" "$tool" regions.mlir
  refuses "deep.mlir:2050:*aliases are nested more than 2048 deep" "$tool" deep.mlir
  refuses "over 4 MiB longer than the input" "$tool" wide.mlir
  refuses "over 4 MiB longer than the input" "$tool" locations.mlir
  refuses "more than 1024 operators" "$tool" sum.mlir
  refuses "more than 1024 operators" "$tool" signs.mlir
done

# The deepest chain that is allowed works, and with too small a stack it still ends well.
{ head -2049 deep.mlir && echo 'llvm.mlir.global @deep() : !a2048'; } >deepest.mlir
for tool in "${module_tools[@]}"; do
  run "$tool" deepest.mlir -o out
  (ulimit -s 128 && refuses "deepest.mlir: error: cannot go on" "$tool" deepest.mlir)
done

huge='!llvm.array<4000000000 x !llvm.array<4000000000 x i64>>'
for line in "rcir.kernel @k in @gpu : (!llvm.struct<($huge)>) -> ()" \
  "rcir.global device @v in @gpu : $huge" \
  "rcir.global device @v in @gpu : !rcir.opaque<18446744073709551608, 8>" \
  "rcir.global managed @v(dense<1> : tensor<2000000000xi8>) in @gpu : !llvm.array<2000000000 x i8>"; do
  printf 'rcir.fatbin @gpu hip\n%s\n' "$line" >size.mlir
  for tool in "${module_tools[@]}"; do
    refuses "size.mlir:2:1: error:* bytes" "$tool" size.mlir
  done
done

echo 'llvm.mlir.global @v(dense<1> : tensor<40000000000xi8>) : !llvm.array<40000000000 x i8>' >splat.mlir
refuses "needs more memory than there is" "rcir build" splat.mlir
