# shellcheck shell=bash disable=SC2034
# The start of every test that is a shell script. lit runs one as `bash %s %t`, and it works in that folder.
set -euo pipefail
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace

self=$(realpath "$0")
inputs=$(dirname "$self")/Inputs
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
bin=$root/target/release
trace=("-L$bin" -lrcir_trace "-Wl,-rpath,$bin")

rm -rf "$1"
mkdir -p "$1"
cd "$1"

# check PREFIX COMMAND...: the command succeeds, and prints what the script's PREFIX lines say.
check() {
  local prefix=$1
  shift
  "$@" >output.txt 2>&1 || { cat output.txt && false; }
  FileCheck "$self" --check-prefix="$prefix" --implicit-check-not=' -> ' <output.txt
}
