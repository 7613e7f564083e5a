package dce_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/dce"
)

func Example() {
	irtest.PrintAfter(dce.Pass, `
declare i32 @next()

define i32 @f(ptr %p, i32 %x) {
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  %c = call i32 @next()
  ret i32 %x
}`)
	// Output:
	// define i32 @f(ptr %p, i32 %x) {
	//   %c = call i32 @next()
	//   ret i32 %x
	// }
}
