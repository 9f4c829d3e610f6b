# Programs whose images add up to more than 2 GiB. It needs about 5 GB of disk.
# RUN: bash %s %t cuda compact
# RUN: bash %s %t hip clang
# shellcheck shell=bash source=test/link/Inputs/units.sh
source "$(dirname "$0")/../Inputs/units.sh"
trap 'rm -f ./*.image ./*.o program' EXIT

"${cc[@]}" -c -fPIE "$inputs/every-way.c" -o main.o
# An image's header says where it ends, so the zeros after it change nothing.
for unit in a b; do
  rcir build $unit.mlir --emit=image -o packed.image
  mv packed.image $unit.image
  truncate --size=1100M $unit.image
done

build_units o --no-check
every_way -fuse-ld=bfd -pie main.o a.o b.o
every_way -fuse-ld=lld -no-pie -z lrodata-after-bss main.o a.o b.o
every_way -fuse-ld=mold -Wl,--section-start=.lrodata.nv_fatbin=0x100000000,--section-start=.lrodata.hip_fatbin=0x200000000 main.o a.o b.o

build_units o --no-check --image-section=vendor
every_way -fuse-ld=lld -pie main.o a.o b.o
cat >images.ld <<'END'
SECTIONS { .nv_fatbin : { *(.nv_fatbin) } .hip_fatbin : { *(.hip_fatbin) } } INSERT AFTER .bss;
END
every_way -fuse-ld=bfd -T images.ld main.o a.o b.o
