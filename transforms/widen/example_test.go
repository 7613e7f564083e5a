package widen_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/widen"
)

func Example() {
	irtest.PrintAfter(widen.Pass, `
target datalayout = "n32:64"

define void @clear(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  %p = getelementptr i8, ptr %a, i64 %index
  store i8 0, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}`)
	// Output:
	// define void @clear(ptr %a) {
	// entry:
	//   br label %loop
	//
	// loop:                                             ; preds = %loop, %entry
	//   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
	//   %p = getelementptr i8, ptr %a, i64 %i
	//   store i8 0, ptr %p, align 1
	//   %next = add nsw i64 %i, 1
	//   %more = icmp slt i64 %next, 100
	//   br i1 %more, label %loop, label %done
	//
	// done:                                             ; preds = %loop
	//   ret void
	// }
}
