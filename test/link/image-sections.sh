# The vendor's tools find an ordinary object's image, and a large one is kept out of the code's way.
# RUN: bash %s %t %{cuobjdump}
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../Inputs/script.sh"
cuobjdump=$2

# VENDOR: .nv_fatbin PROGBITS {{.*}} A 0
# FLAGGED: .nv_fatbin PROGBITS {{.*}} Al
# LARGE: .lrodata.nv_fatbin PROGBITS {{.*}} Al
cp "$root"/examples/hello/{hello.mlir,saxpy.fatbin} .
rcir build hello.mlir -o vendor.o
rcir build hello.mlir -o large.o --image-section=large
rcir build hello.mlir -o other.o --image-section=large --triple=aarch64-linux-gnu
for _ in {1..10}; do
  cat saxpy.fatbin saxpy.fatbin >twice && mv twice saxpy.fatbin
done
rcir build hello.mlir -o flagged.o --no-check
check VENDOR llvm-readelf --sections vendor.o
check FLAGGED llvm-readelf --sections flagged.o
check LARGE llvm-readelf --sections large.o
check VENDOR llvm-readelf --sections other.o
# KERNEL: saxpy
check KERNEL rcir inspect large.o

# FOUND: sm_80.cubin
for linker in bfd lld mold; do
  for object in vendor.o flagged.o; do
    clang -fuse-ld=$linker -shared $object -o library.so
    check FOUND "$cuobjdump" --list-elf library.so
  done
done
