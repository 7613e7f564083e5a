package sink_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/sink"
)

func Example() {
	irtest.PrintAfter(sink.Pass, `
define i32 @f(ptr %p, i1 %c) {
entry:
  %v = load i32, ptr %p
  br i1 %c, label %rare, label %done
rare:
  ret i32 %v
done:
  ret i32 0
}`)
	// Output:
	// define i32 @f(ptr %p, i1 %c) {
	// entry:
	//   br i1 %c, label %rare, label %done
	//
	// rare:                                             ; preds = %entry
	//   %v = load i32, ptr %p, align 4
	//   ret i32 %v
	//
	// done:                                             ; preds = %entry
	//   ret i32 0
	// }
}
