# shellcheck shell=bash disable=SC2034
# Every tool, ready to be given an input and `-o`, under a cap on memory and time.
# shellcheck source=test/Inputs/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../Inputs/script.sh"
ulimit -S -v $((3 << 20)) -t 20 -c 0

module_tools=("rcir build --no-check" "rcir-opt --lower-prepare" "rcir-translate --mlir-to-llvmir")
image_tools=("rcir build" "rcir import" "rcir-offload-wrapper --kind=cuda")
cp "$root"/examples/hello/{hello.mlir,saxpy.fatbin} .
rcir-opt --lower-prepare hello.mlir -o lowered.mlir

# run TOOL ARGUMENT...
run() {
  local words
  read -ra words <<<"$1"
  timeout 60 "${words[@]}" "${@:2}"
}

# fails TOOL ARGUMENT...: the status is 1, and no temporary file is left.
fails() {
  local status=0
  run "$@" || status=$?
  [[ $status == 1 ]] && ! compgen -G '.rcir-*' >/dev/null
}

# refuses PATTERN TOOL ARGUMENT...: it fails with this message, and leaves the output as it was.
refuses() {
  echo earlier >out
  if ! fails "${@:2}" -o out 2>message || [[ $(<message) != *$1* || $(<out) != earlier ]]; then
    echo "'${*:2}' should have said '$1', and said: $(head -c 500 message)" >&2
    false
  fi
}

# chain COUNT SIGIL PATTERN: each alias is PATTERN, with the one before in place of @.
chain() {
  local index
  for ((index = 1; index <= $1; index++)); do
    echo "$2a$index = ${3//@/$2a$((index - 1))}"
  done
}
