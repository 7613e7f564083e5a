package sccp_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/sccp"
)

func Example() {
	irtest.PrintAfter(sccp.CorrelatedPass, `
define i32 @f(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %else
then:
  %half = sdiv i32 %x, 2
  ret i32 %half
else:
  ret i32 0
}`)
	// Output:
	// define i32 @f(i32 %x) {
	// entry:
	//   %small = icmp ult i32 %x, 10
	//   br i1 %small, label %then, label %else
	//
	// then:                                             ; preds = %entry
	//   %half = udiv i32 %x, 2
	//   ret i32 %half
	//
	// else:                                             ; preds = %entry
	//   ret i32 0
	// }
}
