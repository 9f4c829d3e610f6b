# An image is registered for as long as any part of the program can launch, and no longer.
# RUN: bash %s %t cuda compact
# RUN: bash %s %t cuda clang
# RUN: bash %s %t hip compact
# RUN: bash %s %t hip clang
# shellcheck shell=bash source=test/link/Inputs/units.sh
source "$(dirname "$0")/Inputs/units.sh"

build_units o
"${cc[@]}" -c "$inputs/lifetime.cpp" "$inputs/threads.c" "$inputs/reload.c"

#      ORDER: RegisterFatBinary image#1
#      ORDER: LaunchKernel a_first {{.*}} args=(0x00000001)
# ORDER-NEXT: args=(0x00000002)
# ORDER-NEXT: args=(0x00000003)
# ORDER-NEXT: args=(0x00000004)
# ORDER-NEXT: args=(0x00000005)
# ORDER-NEXT: UnregisterFatBinary image#1
for linker in bfd lld mold; do
  clang++ -fuse-ld=$linker lifetime.o a.o "${trace[@]}" -o program
  check ORDER ./program

  clang -fuse-ld=$linker -shared a.o "${trace[@]}" -o liba.so
  clang reload.o -Wl,--no-as-needed "${trace[@]}" -o program
  ./program "$PWD/liba.so" 2>trace.txt
  sed -nE 's/^__.*(RegisterFatBinary|UnregisterFatBinary) (image#[0-9]+).*/\1 \2/p' trace.txt |
    diff - <(seq 50 | sed 's/.*/RegisterFatBinary image#&\nUnregisterFatBinary image#&/')
  [[ $(tail -1 trace.txt) == "leaving main" ]]
done

clang -pthread threads.o a.o "${trace[@]}" -o program
./program 2>trace.txt
[[ $(grep -cE 'LaunchKernel a_(first|second) .* grid=\(([1-8]),.* args=\(0x0000000\2\)$' trace.txt) == 1600 ]]
