package instcombine_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/instcombine"
)

func Example() {
	irtest.PrintAfter(instcombine.Pass, `
define i32 @f(i32 %x) {
  %less = icmp slt i32 %x, 255
  %low = select i1 %less, i32 %x, i32 255
  %a = add nsw i32 %low, 3
  %b = sub nsw i32 %a, 1
  ret i32 %b
}`)
	// Output:
	// define i32 @f(i32 %x) {
	//   %low = call i32 @llvm.smin.i32(i32 %x, i32 255)
	//   %b = add nsw i32 %low, 2
	//   ret i32 %b
	// }
}
