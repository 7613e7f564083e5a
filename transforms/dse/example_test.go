package dse_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/dse"
)

func Example() {
	irtest.PrintAfter(dse.Pass, `
define void @f(ptr noalias %p, ptr %q) {
  store i32 0, ptr %p
  %old = load i32, ptr %q
  store i32 %old, ptr %q
  store i32 %old, ptr %p
  ret void
}`)
	// Output:
	// define void @f(ptr noalias %p, ptr %q) {
	//   %old = load i32, ptr %q, align 4
	//   store i32 %old, ptr %p, align 4
	//   ret void
	// }
}
