package loopdeletion_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/loopdeletion"
)

func Example() {
	irtest.PrintAfter(loopdeletion.Pass, `
define void @delay(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}`)
	// Output:
	// define void @delay(i32 %n) {
	// entry:
	//   br label %done
	//
	// done:                                             ; preds = %entry
	//   ret void
	// }
}
