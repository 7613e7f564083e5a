; A chain of tests is inlined whole, and the options limit that.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=partial-inliner %s | FileCheck %s
; RUN: opt -S -passes=partial-inliner -max-num-inline-blocks=2 -pi-mark-coldcc %s | FileCheck %s --check-prefix=SHORT
; RUN: opt -S -passes=partial-inliner -disable-partial-inlining %s | FileCheck %s --check-prefix=NONE
; RUN: opt -S -passes=partial-inliner -partial-inlining-max-growth=0 %s | FileCheck %s --check-prefix=NONE
; RUN: opt -disable-output -passes=partial-inliner -max-partial-inlining=1 -pass-remarks=partial %s 2>&1 | count 1
; RUN: opt -disable-output -passes=partial-inliner -partial-inlining-extra-penalty=200 -pass-remarks-missed=partial %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WHY
; RUN: opt -disable-output -passes=partial-inliner -inline-threshold=29 -pass-remarks-missed=partial %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LONG

; CHECK-LABEL: define void @caller(
; CHECK: br i1 %a, label
; CHECK: br i1 %b, label
; CHECK: call void @chain.1.rest()
; CHECK: call void @forwarded.1.rest()
; CHECK: call void @busy(
; CHECK: call void @replaceable(
; CHECK: call void @chain(i1 %b, i1 %a) #
; CHECK-LABEL: define void @tail(
; CHECK-NEXT: musttail call void @chain(
; SHORT: call coldcc void @chain.1.second(i1 %b)
; LONG: chain not partially inlined into callers because the part to inline is too large (size=3, limit=2)
; NONE-NOT: @chain.1
; WHY: busy not partially inlined into callers because its short path has work of its own, and makes a call
; WHY: replaceable not partially inlined into callers because the linker may replace it
; WHY: chain not partially inlined into caller runtime overhead (overhead={{[0-9]+}}, savings=40) of making the outlined call is too high

declare void @work()

define void @chain(i1 %a, i1 %b) {
  br i1 %a, label %done, label %second
second:
  br i1 %b, label %done, label %rest
rest:
  call void @work()
  call void @work()
  br label %done
done:
  ret void
}

define void @forwarded(i1 %a) {
  br i1 %a, label %early, label %rest
early:
  br label %done
rest:
  call void @work()
  call void @work()
  br label %done
done:
  ret void
}

define void @busy(i1 %a) {
  br i1 %a, label %early, label %rest
early:
  call void @work()
  br label %done
rest:
  call void @work()
  call void @work()
  br label %done
done:
  ret void
}

define weak void @replaceable(i1 %a) {
  br i1 %a, label %done, label %rest
rest:
  call void @work()
  call void @work()
  br label %done
done:
  ret void
}

define void @caller(i1 %a, i1 %b) {
  call void @chain(i1 %a, i1 %b)
  call void @forwarded(i1 %a)
  call void @busy(i1 %a)
  call void @busy(i1 %b)
  call void @replaceable(i1 %a)
  call void @chain(i1 %b, i1 %a) noinline
  ret void
}

define void @tail(i1 %a, i1 %b) {
  musttail call void @chain(i1 %a, i1 %b)
  ret void
}
