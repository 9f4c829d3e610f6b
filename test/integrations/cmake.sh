# The example builds and runs, and is built again exactly when something that it was made from changes.
# RUN: bash %s %t Ninja
# RUN: bash %s %t 'Unix Makefiles'
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../Inputs/script.sh"

mkdir "é a"
cd "é a"
cp -r "$root"/examples/{hello,cmake} .
cmake -S cmake -B build -G "$2" -DRcir_DIR="$root/integrations/cmake" -DGPU_RUNTIME="$bin/librcir_trace.so"

# BUILT: Building the kernels of hello
# BUILT: Linking C executable saxpy
# RAN: cudaLaunchKernel saxpy {{.*}} args=(0x40000000, device#1, device#2, 0x00000400)
# IDLE-NOT: {{Building|Linking}}
# FLOAT: args=(0x40000000, device#1, device#2, 0x44800000)
build() {
  check BUILT cmake --build build --parallel
  check IDLE cmake --build build
  # Some versions of make see whole seconds only.
  sleep 1
}
build
check RAN build/saxpy

# Only the depfile tells of the image.
touch hello/saxpy.fatbin
build

# The new header must reach main.c. The kernel disagrees, so this takes a change of flags too.
sed -i 's/i32) ->/f32) ->/' hello/hello.mlir
sed -i 's/hello.mlir)/hello.mlir OPTIONS --no-check)/' cmake/CMakeLists.txt
build
check FLOAT build/saxpy

mv hello/{saxpy,other}.fatbin
sed -i 's/saxpy.fatbin/other.fatbin/' hello/hello.mlir
check BUILT cmake --build build

# The gpu dialect with every keyword, from C++ alone, into a shared library.
mkdir gpu
cp "$root/test/Inputs/scale.mlir" gpu
llvm-as "$root/test/Inputs/scale.ll" -o gpu/twice.bc
cat >gpu/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(scale CXX)
find_package(Rcir REQUIRED)
rcir_add_library(kernels scale.mlir HEADER my/scale.h ARCH compute_80 compute_90 LINK twice.bc PREFIX my_)
add_library(user SHARED user.cpp)
target_link_libraries(user PRIVATE kernels)
END
printf '#include "my/scale.h"\nconst void *handle() { return my_scale_handle(); }\n' >gpu/user.cpp
cmake -S gpu -B gpu/build -G "$2" -DRcir_DIR="$root/integrations/cmake"
cmake --build gpu/build
# ARCHS: ptx for sm_80
# ARCHS: ptx for sm_90
check ARCHS rcir inspect gpu/build/libuser.so
