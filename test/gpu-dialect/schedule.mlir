// What the transform interpreter leaves behind does not stop the build.
// RUN: rcir-opt --transform-interpreter %s | rcir build - -O0 --emit=llvm -o - 2>%t | FileCheck %s
// RUN: grep 'warning: this schedule is left out' %t | count 1
// CHECK-COUNT-2: call void @step(
// CHECK-NOT: call

func.func private @step(index)

func.func @run(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    func.call @step(%i) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    transform.yield
  }
}
