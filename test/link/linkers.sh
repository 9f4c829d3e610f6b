# Each launch reaches its own kernel, whatever the linker does.
# RUN: bash %s %t cuda compact
# RUN: bash %s %t cuda clang
# RUN: bash %s %t hip compact
# RUN: bash %s %t hip clang
# shellcheck shell=bash source=test/link/Inputs/units.sh
source "$(dirname "$0")/Inputs/units.sh"

"${cc[@]}" -c -fPIE -ffunction-sections "$inputs/every-way.c" -o pie.o
"${cc[@]}" -c -fno-pic "$inputs/every-way.c" -o fixed.o
# Such a program has two addresses for a library's function of two names, and the key is the stub's.
[[ $runtime == hip ]] || cc+=(-D{a_second=__device_stub__a_second,b_second=__device_stub__b_second})
"${cc[@]}" -c -fno-pic "$inputs/every-way.c" -o fixed-by-stub.o
build_units o
build_units default.o --visibility=default
ar rcs units.a a.o b.o

# STACK: GNU_STACK {{.*}} RW 0x
for linker in bfd lld mold; do
  use=("-fuse-ld=$linker" "-Wl,--fatal-warnings,--gc-sections,-z,now,-z,text")
  [[ $linker == bfd ]] || use+=("-Wl,--icf=all")
  every_way "${use[@]}" -pie pie.o a.o b.o
  every_way "${use[@]}" -no-pie fixed.o units.a
  every_way "${use[@]}" -pie pie.o a.default.o b.default.o
  check STACK llvm-readelf --program-headers program

  ld.$linker -r a.o b.o -o both.o
  every_way "${use[@]}" -pie pie.o both.o

  clang "${use[@]}" -shared a.default.o b.default.o "${trace[@]}" -o libunits.so
  every_way "${use[@]}" -no-pie fixed-by-stub.o "$PWD/libunits.so"
  every_way "${use[@]}" -pie pie.o "$PWD/libunits.so"
done
