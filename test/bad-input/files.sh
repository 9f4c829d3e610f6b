# Inputs that cannot be read, and outputs that cannot be written.
# RUN: bash %s %t
# shellcheck shell=bash source=test/bad-input/Inputs/tools.sh
source "$(dirname "$0")/Inputs/tools.sh"

mkdir folder
ln -s loop loop
for tool in "${module_tools[@]}" "${image_tools[@]}"; do
  for input in folder missing loop; do
    refuses "$input: error: cannot read it" "$tool" $input
  done
done
for input in folder missing loop; do
  fails "rcir inspect" $input
done
llvm-as "$root/test/Inputs/scale.ll" -o twice.bc
head -c 200 twice.bc >cut.bc
for library in folder missing loop cut.bc /dev/zero; do
  refuses "error:*$library" "rcir build --arch=compute_80" "$root/test/Inputs/scale.mlir" --link=$library
done
(ulimit -S -v $((8 << 20)) && refuses "more than 1 GiB" "rcir build" /dev/zero)

# Descriptor 4 is a pipe whose reader has gone.
mkfifo pipe
exec 3<>pipe
exec 4>pipe 3<&-

# unwritable TOOL INPUT
unwritable() {
  for output in folder missing/out loop /dev/full; do
    fails "$1" "$2" -o $output 2>message
    grep -q "^$output: error: cannot write it" message
  done
  fails "$1" "$2" -o - >/dev/full
  fails "$1" "$2" -o - >&4
  # A limit on the size of files stands in for a disk that fills up part of the way through.
  echo earlier >out
  (ulimit -f 0 && fails "$1" "$2" -o out 2>/dev/null)
  [[ $(<out) == earlier ]]

  for flag in missing --no-such-flag; do
    fails "$1" $flag -o out 2>/dev/full
    fails "$1" $flag -o out 2>&4
  done
  fails "$1" --help >/dev/full
}
for tool in "${module_tools[@]}"; do
  unwritable "$tool" lowered.mlir
  echo nonsense | fails "$tool" - -o out 2>&4
done
for tool in "${image_tools[@]}"; do
  unwritable "$tool" saxpy.fatbin
  refuses "error:" "$tool" <(head -c 100 saxpy.fatbin)
  fails "$tool" saxpy.fatbin -o ./saxpy.fatbin
done
fails "rcir inspect" saxpy.fatbin >/dev/full
fails "rcir completions" bash >/dev/full
fails "rcir completions" bash >&4

# One output that fails holds back the others.
refuses "cannot write it" "rcir build" hello.mlir --header=/dev/full
refuses "it is also an input" "rcir build" hello.mlir --header=saxpy.fatbin
cmp saxpy.fatbin "$root/examples/hello/saxpy.fatbin"
rcir-opt hello.mlir -o hello.mlir

# An interrupt leaves no temporary file. This run waits for a reader of the pipe, with the header staged.
mkfifo unread
rcir build hello.mlir --header=staged.h -o unread &
timeout 60 bash -c 'until compgen -G ".rcir-*"; do sleep 0.05; done; sleep 0.1'
kill $!
wait $! || [[ $? == 143 ]]
[[ -z $(compgen -G '.rcir-*') && ! -e staged.h ]]
