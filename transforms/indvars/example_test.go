package indvars_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/indvars"
)

func Example() {
	irtest.PrintAfter(indvars.Pass, `
define i32 @twice(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add i32 %sum, 2
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}`)
	// Output:
	// define i32 @twice(i32 %n) {
	// entry:
	//   br label %loop
	//
	// loop:                                             ; preds = %loop, %entry
	//   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
	//   %next = add i32 %i, 1
	//   %more = icmp ne i32 %next, %n
	//   br i1 %more, label %loop, label %done
	//
	// done:                                             ; preds = %loop
	//   %0 = shl i32 %n, 1
	//   ret i32 %0
	// }
}
