package cse_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/cse"
)

func Example() {
	irtest.PrintAfter(cse.Pass, `
define i32 @f(ptr %p, i32 %x, i32 %y) {
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %v
  %r = mul i32 %a, %b
  ret i32 %r
}`)
	// Output:
	// define i32 @f(ptr %p, i32 %x, i32 %y) {
	//   store i32 %x, ptr %p, align 4
	//   %a = add i32 %x, %y
	//   %r = mul i32 %a, %a
	//   ret i32 %r
	// }
}
