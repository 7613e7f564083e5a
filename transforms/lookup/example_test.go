package lookup_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/lookup"
)

func Example() {
	irtest.PrintAfter(lookup.Pass, `
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i64 %day) {
entry:
  switch i64 %day, label %join [ i64 0, label %long  i64 1, label %short  i64 2, label %long ]
long:
  br label %join
short:
  br label %join
join:
  %hours = phi i32 [ 9, %long ], [ 4, %short ], [ 0, %entry ]
  ret i32 %hours
}`)
	// Output:
	// define i32 @f(i64 %day) {
	// entry:
	//   %0 = icmp ule i64 %day, 2
	//   br i1 %0, label %entry.lookup, label %join
	//
	// entry.lookup:                                     ; preds = %entry
	//   %1 = getelementptr inbounds i32, ptr @switch.table.f, i64 %day
	//   %2 = load i32, ptr %1, align 4
	//   br label %join
	//
	// join:                                             ; preds = %entry.lookup, %entry
	//   %hours = phi i32 [ 0, %entry ], [ %2, %entry.lookup ]
	//   ret i32 %hours
	// }
}
