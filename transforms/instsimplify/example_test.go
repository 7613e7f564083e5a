package instsimplify_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/instsimplify"
)

func Example() {
	irtest.PrintAfter(instsimplify.Pass, `
define i1 @f(i32 %x) {
  %low = and i32 %x, 15
  %small = icmp ult i32 %low, 20
  ret i1 %small
}`)
	// Output:
	// define i1 @f(i32 %x) {
	//   ret i1 true
	// }
}
