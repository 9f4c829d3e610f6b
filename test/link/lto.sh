# Link-time optimisation joins the modules, the compact style's assembly included.
# RUN: bash %s %t cuda compact
# RUN: bash %s %t cuda clang
# RUN: bash %s %t hip compact
# RUN: bash %s %t hip clang
# shellcheck shell=bash source=test/link/Inputs/units.sh
source "$(dirname "$0")/Inputs/units.sh"

"${cc[@]}" -c -fPIE -flto=full "$inputs/every-way.c" -o main.full.o
"${cc[@]}" -c -fPIE -flto=thin "$inputs/every-way.c" -o main.thin.o
build_units bc --emit=bc
build_units default.bc --emit=bc --visibility=default
for unit in a b; do
  clang -c -O2 -flto=thin -Wno-override-module $unit.bc -o $unit.thin.o
done
llvm-ar rcs units.a a.bc b.bc
cp a.bc a.o && cp b.bc b.o && cp a.default.bc a.default.o && cp b.default.bc b.default.o

lld=(-fuse-ld=lld "-Wl,--fatal-warnings,--gc-sections,--icf=all")
every_way "${lld[@]}" -flto=full main.full.o units.a
every_way "${lld[@]}" -flto=full -no-pie main.full.o a.default.o b.default.o
every_way "${lld[@]}" -flto=thin main.thin.o a.thin.o b.thin.o
every_way "${lld[@]}" -flto=full -Wl,--lto-partitions=3 main.full.o a.o b.o
every_way -fuse-ld=bfd -Wl,--gc-sections -flto=full main.full.o a.o b.o
every_way -fuse-ld=mold -Wl,--gc-sections,--icf=all -flto=thin main.thin.o a.thin.o b.o

clang "${lld[@]}" -flto=full -shared a.default.o b.default.o "${trace[@]}" -o libunits.so
every_way "${lld[@]}" -flto=full -no-pie main.full.o "$PWD/libunits.so"
