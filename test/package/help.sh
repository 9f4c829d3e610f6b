# Every tool tells its version and shows examples, and the completions work.
# RUN: bash %s %t
# shellcheck shell=bash source=test/Inputs/script.sh
source "$(dirname "$0")/../Inputs/script.sh"

# VERSION: rcir{{.*}} {{[0-9]+\.[0-9]+\.[0-9]+}} (LLVM 22.{{[0-9.]+}})
# HELP: Example{{s?}}:
# HELP-NEXT: rcir
for tool in rcir rcir-{opt,translate,offload-wrapper} "rcir "{build,import,inspect,opt,translate,offload-wrapper,completions}; do
  read -ra words <<<"$tool"
  check VERSION "${words[@]}" --version
  "${words[@]}" --help | FileCheck "$self" --check-prefix=HELP
done

eval "$(rcir completions bash)"
COMP_WORDS=(rcir build --style co) COMP_CWORD=3
_rcir rcir co --style
[[ ${COMPREPLY[*]} == compact ]]
# FLAG: registration
check FLAG rcir completions zsh
check FLAG rcir completions fish
