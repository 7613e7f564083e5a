package irce_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/irce"
)

func Example() {
	irtest.PrintAfter(irce.Pass, `
define void @clear(ptr %a, i64 noundef %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %len
  br i1 %inside, label %body, label %done
body:
  %p = getelementptr i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}`)
	// Output:
	// define void @clear(ptr %a, i64 noundef %len) {
	// entry:
	//   %0 = call i64 @llvm.umin.i64(i64 %len, i64 100)
	//   %1 = icmp ne i64 %len, 0
	//   br i1 %1, label %loop.ph.main, label %loop.ph
	//
	// loop.ph.main:                                     ; preds = %entry
	//   br label %loop.main
	//
	// loop.main:                                        ; preds = %body.main, %loop.ph.main
	//   %trip = phi i64 [ 0, %loop.ph.main ], [ %trip.next, %body.main ]
	//   %i.main = phi i64 [ 0, %loop.ph.main ], [ %next.main, %body.main ]
	//   br label %body.main
	//
	// body.main:                                        ; preds = %loop.main
	//   %p.main = getelementptr i8, ptr %a, i64 %i.main
	//   store i8 0, ptr %p.main, align 1
	//   %next.main = add i64 %i.main, 1
	//   %trip.next = add nuw i64 %trip, 1
	//   %2 = icmp ne i64 %trip.next, %0
	//   br i1 %2, label %loop.main, label %loop.main.done
	//
	// loop.main.done:                                   ; preds = %body.main
	//   %next.main.lcssa = phi i64 [ %next.main, %body.main ]
	//   %more.main = icmp ne i64 %next.main.lcssa, 100
	//   br i1 %more.main, label %loop.ph, label %done
	//
	// loop.ph:                                          ; preds = %loop.main.done, %entry
	//   %i.resume = phi i64 [ 0, %entry ], [ %next.main.lcssa, %loop.main.done ]
	//   br label %loop
	//
	// loop:                                             ; preds = %loop.ph
	//   %inside = icmp ult i64 %i.resume, %len
	//   br i1 %inside, label %body, label %done.loopexit
	//
	// body:                                             ; preds = %loop
	//   %p = getelementptr i8, ptr %a, i64 %i.resume
	//   store i8 0, ptr %p, align 1
	//   br label %done.loopexit
	//
	// done.loopexit:                                    ; preds = %body, %loop
	//   br label %done
	//
	// done:                                             ; preds = %done.loopexit, %loop.main.done
	//   ret void
	// }
}
