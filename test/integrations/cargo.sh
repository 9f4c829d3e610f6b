# The example builds and runs in both profiles, and is built again exactly when its image changes.
# RUN: bash %s %t
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../Inputs/script.sh"

mkdir "é a"
cd "é a"
cp -r "$root"/examples/{hello,rust} .
cd rust
sed -i "s|\.\./\.\./integrations|$root/integrations|" Cargo.toml
export CARGO_TARGET_DIR=$PWD/target CARGO_BUILD_BUILD_DIR=$PWD/target CARGO_NET_OFFLINE=true CARGO_TERM_COLOR=never
export LIBRARY_PATH=$bin LD_LIBRARY_PATH=$bin

# BUILT: Compiling saxpy
# BUILT-NOT: warning
# BUILT: cudaLaunchKernel saxpy {{.*}} args=(0x40000000, device#1, device#2, 0x00000400)
# BUILT: saxpy_launch returned 0
# IDLE-NOT: Compiling
check BUILT cargo run --features trace
check BUILT cargo run --features trace --release
check IDLE cargo build --features trace
touch ../hello/saxpy.fatbin
check BUILT cargo run --features trace
not grep -i mlir Cargo.lock

# IMAGE: cudaLaunchKernel saxpy
sed -i 's|hello.mlir")|saxpy.fatbin").name("hello")|' build.rs
sed -i 's|N as i32|N as _|' src/main.rs
check IMAGE cargo run --features trace

# LOCATED: hello.mlir:1:1: error:
# MISSING: error: cannot find the 'rcir' program
cp "$root/examples/rust/build.rs" .
echo nonsense >../hello/hello.mlir
check LOCATED not cargo build --features trace
RCIR=absent check MISSING not cargo build --features trace

# GPU: cudaLaunchKernel scale {{.*}} args=(0x40000000, device#1)
cp "$root/test/Inputs/scale.mlir" .
llvm-as "$root/test/Inputs/scale.ll" -o twice.bc
sed -i 's|"../hello/hello.mlir")|"scale.mlir").arch("compute_80").link("twice.bc").prefix("my_")|' build.rs
sed -i 's|hello.rs|scale.rs|; s|saxpy_launch(.*)|my_scale_launch(\&config, 2.0, x)|' src/main.rs
check GPU cargo run --features trace
