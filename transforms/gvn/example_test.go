package gvn_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/gvn"
)

func Example() {
	irtest.PrintAfter(gvn.Pass, `
define i32 @f(ptr %p, i32 %x, i1 %c) {
entry:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}`)
	// Output:
	// define i32 @f(ptr %p, i32 %x, i1 %c) {
	// entry:
	//   store i32 0, ptr %p, align 4
	//   br i1 %c, label %then, label %join
	//
	// then:                                             ; preds = %entry
	//   store i32 %x, ptr %p, align 4
	//   br label %join
	//
	// join:                                             ; preds = %then, %entry
	//   %v = phi i32 [ 0, %entry ], [ %x, %then ]
	//   ret i32 %v
	// }
}
