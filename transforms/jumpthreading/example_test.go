package jumpthreading_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/jumpthreading"
)

func Example() {
	irtest.PrintAfter(jumpthreading.Pass, `
define i32 @f(i1 %some, ptr nonnull %p) {
entry:
  br i1 %some, label %next, label %none
none:
  br label %next
next:
  %item = phi ptr [ null, %none ], [ %p, %entry ]
  %end = icmp eq ptr %item, null
  br i1 %end, label %done, label %body
body:
  %v = load i32, ptr %item
  ret i32 %v
done:
  ret i32 0
}`)
	// Output:
	// define i32 @f(i1 %some, ptr nonnull %p) {
	// entry:
	//   br i1 %some, label %next.thread, label %none
	//
	// next.thread:                                      ; preds = %entry
	//   br label %body
	//
	// none:                                             ; preds = %entry
	//   br label %next.thread1
	//
	// next.thread1:                                     ; preds = %none
	//   br label %done
	//
	// body:                                             ; preds = %next.thread
	//   %v = load i32, ptr %p, align 4
	//   ret i32 %v
	//
	// done:                                             ; preds = %next.thread1
	//   ret i32 0
	// }
}
