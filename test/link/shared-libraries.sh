# Two libraries with one name for a kernel each run their own, and export nothing but launchers and accessors.
# RUN: bash %s %t cuda compact
# RUN: bash %s %t cuda clang
# RUN: bash %s %t hip compact
# RUN: bash %s %t hip clang
# shellcheck shell=bash source=test/link/Inputs/units.sh
source "$(dirname "$0")/Inputs/units.sh"

for unit in a b; do
  cat >$unit.mlir <<END
rcir.fatbin @gpu $runtime file "$unit.image"
rcir.kernel @same in @gpu as "${unit}_first" : (i32) -> ()
rcir.global device @counter in @gpu as "${unit}_counter" : i32
END
  "${cc[@]}" -c -fPIC -DUNIT=$unit "$inputs/library.c" -o $unit.use.o
  rcir build $unit.mlir -o $unit.o --style="$style" --launchers
  rcir build $unit.mlir -o $unit.lto.o --style="$style" --launchers --emit=bc
done

# OWN: LaunchKernel a_first {{.*}} args=(0x00000001)
# OWN: LaunchKernel b_first {{.*}} args=(0x00000002)
for link in bfd:o lld:o mold:o lld:lto.o bfd:lto.o; do
  for unit in a b; do
    clang -shared -flto -fuse-ld=${link%:*} -Wl,--gc-sections,-z,defs $unit.use.o $unit.${link#*:} "${trace[@]}" -o lib$unit.so
  done
  [[ $(llvm-nm --dynamic --defined-only -j liba.so | grep -vxE '_init|_fini' | xargs) == "a_use counter_address same_handle same_launch" ]]
  clang "$inputs/two-libraries.c" "$PWD"/lib{a,b}.so -o program
  check OWN ./program
  check OWN python3 "$inputs/launch.py" "$PWD"/lib{a,b}.so
done
