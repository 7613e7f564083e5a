package simplifycfg_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/simplifycfg"
)

func Example() {
	irtest.PrintAfter(simplifycfg.Pass, `
define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %next = add i32 %x, 1
  br label %join
join:
  %v = phi i32 [ %next, %then ], [ %x, %entry ]
  ret i32 %v
}`)
	// Output:
	// define i32 @f(i1 %c, i32 %x) {
	// entry:
	//   %next = add i32 %x, 1
	//   %v = select i1 %c, i32 %next, i32 %x
	//   ret i32 %v
	// }
}
