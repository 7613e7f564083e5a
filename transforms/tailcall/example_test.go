package tailcall_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/tailcall"
)

func Example() {
	irtest.PrintAfter(tailcall.Pass, `
define ptr @last(ptr %node) {
entry:
  %next = load ptr, ptr %node
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %again
again:
  %found = call ptr @last(ptr %next)
  ret ptr %found
done:
  ret ptr %node
}`)
	// Output:
	// define ptr @last(ptr %node) {
	// entry:
	//   br label %tailrecurse
	//
	// tailrecurse:                                      ; preds = %again, %entry
	//   %node.tr = phi ptr [ %node, %entry ], [ %next, %again ]
	//   %next = load ptr, ptr %node.tr, align 8
	//   %end = icmp eq ptr %next, null
	//   br i1 %end, label %done, label %again
	//
	// again:                                            ; preds = %tailrecurse
	//   br label %tailrecurse
	//
	// done:                                             ; preds = %tailrecurse
	//   ret ptr %node.tr
	// }
}
