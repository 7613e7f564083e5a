package loopidiom_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/loopidiom"
)

func Example() {
	irtest.PrintAfter(loopidiom.Pass, `
define void @clear(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}`)
	// Output:
	// define void @clear(ptr %a) {
	// entry:
	//   call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 400, i1 false)
	//   br label %loop
	//
	// loop:                                             ; preds = %loop, %entry
	//   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
	//   %next = add i64 %i, 1
	//   %more = icmp ne i64 %next, 100
	//   br i1 %more, label %loop, label %done
	//
	// done:                                             ; preds = %loop
	//   ret void
	// }
}
