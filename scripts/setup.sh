# shellcheck shell=bash
# Installs what is missing and sets the environment. Source it, then call
# setup_build, setup_tests or setup_bench. It changes to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
root=$PWD

die() {
  printf '%s\n' "error: $1" "${@:2}" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "run this as root, then try again: $*"
  fi
}

# Fails, having installed nothing, when apt lacks one of the packages.
try_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "note: this system has no apt, so it must already have the likes of: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may serve.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_packages() {
  try_packages "$@" || die "could not install all of: $*"
}

# Installs these packages of LLVM 22, unless LLVM_PREFIX names another copy.
need_llvm() {
  local system=/usr/lib/llvm-22
  local advice="Set LLVM_PREFIX to an LLVM 22 built with MLIR and clang (the folder that holds bin/llvm-config),
or add LLVM's own apt repository for version 22; see docs/testing.md."
  export LLVM_PREFIX=${LLVM_PREFIX:-$system}
  if [[ $LLVM_PREFIX == "$system" ]]; then
    try_packages "$@" || die "could not install LLVM 22 from this system's packages" "$advice"
  fi
  [[ $("$LLVM_PREFIX/bin/llvm-config" --version 2>/dev/null) == 22.* ]] ||
    die "there is no LLVM 22 in '$LLVM_PREFIX'" "$advice"
  export MLIR_SYS_220_PREFIX=$LLVM_PREFIX TABLEGEN_220_PREFIX=$LLVM_PREFIX LLVM_SYS_221_PREFIX=$LLVM_PREFIX
}

rust_is_at_least() {
  local found
  found=$(cargo --version 2>/dev/null) && printf 'cargo %s\n%s\n' "$1" "$found" | sort --check=quiet --version-sort
}

# An older Rust stays the user's default: the newer one is chosen for this run alone.
need_rust() {
  local oldest
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  rust_is_at_least "$oldest" && return
  PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  rust_is_at_least "$oldest" && return
  if ! command -v rustup >/dev/null; then
    need_packages curl
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 ||
      die "could not install Rust; install version $oldest or later and try again"
    rust_is_at_least "$oldest" && return
  fi
  export RUSTUP_TOOLCHAIN=$oldest
  rustup toolchain install --no-self-update "$oldest" >&2 || die "could not install Rust $oldest"
}

# need_wheels NAME [PIP_FLAG]...: installs scripts/requirements/NAME.txt into .deps/NAME.
need_wheels() {
  local pins=scripts/requirements/$1.txt folder=.deps/$1
  shift
  cmp -s "$pins" "$folder/installed.txt" && return
  need_packages python3
  python3 -m pip --version >/dev/null 2>&1 || need_packages python3-pip
  echo "Installing $pins into $folder" >&2
  rm -rf "$folder"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --only-binary=:all: --target "$folder" -r "$pins" "$@" >&2 ||
    die "could not install $pins"
  cp "$pins" "$folder/installed.txt"
}

# What `cargo build` needs.
setup_build() {
  need_packages build-essential ca-certificates libxml2-dev libzstd-dev zlib1g-dev
  need_llvm llvm-22-dev libmlir-22-dev mlir-22-tools libclang-22-dev libpolly-22-dev
  need_rust
}

# The compilers that rcir is compared with, and NVIDIA's toolkit.
setup_peers() {
  setup_build
  need_llvm clang-22 clang-tools-22 lld-22 llvm-22-tools
  need_wheels sdk --no-deps
}

setup_tests() {
  setup_peers
  need_llvm libomp-22-dev liboffload-22-dev
  local hip_runtime=libamdhip64-5
  if command -v apt-cache >/dev/null && ! dpkg-query -W "$hip_runtime" >/dev/null 2>&1; then
    # The package's name holds its major version, which differs by distribution.
    hip_runtime=$(apt-cache pkgnames libamdhip64- | grep -E -- '-[0-9]+$' | sort -V | tail -1) || hip_runtime=libamdhip64-5
  fi
  need_packages "$hip_runtime" rocm-device-libs qemu-user g++-aarch64-linux-gnu mold cmake ninja-build git python3 valgrind
}

setup_linters() {
  need_packages shellcheck
  need_wheels linters
  PATH=$root/.deps/linters/bin:$PATH
  export PYTHONPATH=$root/.deps/linters
}

setup_bench() {
  setup_peers
  need_packages valgrind
}
