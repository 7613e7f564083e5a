; Rare regions in the middle of a function are outlined, and the hot path is inlined.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=partial-inliner -max-num-inline-blocks=0 %s | FileCheck %s
; RUN: opt -S -passes=partial-inliner -max-num-inline-blocks=0 -disable-mr-partial-inlining %s | FileCheck %s --check-prefix=NONE
; RUN: opt -S -passes=partial-inliner -max-num-inline-blocks=0 -min-block-execution=5000 %s | FileCheck %s --check-prefix=NONE
; RUN: opt -S -passes=partial-inliner -max-num-inline-blocks=0 -cold-branch-ratio=0.0001 %s | FileCheck %s --check-prefix=NONE
; RUN: opt -S -passes=partial-inliner -max-num-inline-blocks=0 -min-region-size-ratio=0.9 %s | FileCheck %s --check-prefix=NONE

; CHECK-LABEL: define void @caller(
; CHECK: call void @push.1.grow(ptr %p)
; CHECK: store i32 1, ptr %p
; CHECK: call void @push.1.flush(ptr %p)
; NONE: call void @push(

declare void @work(ptr)

define void @push(ptr %p, i1 %full, i1 %dirty) {
  br i1 %full, label %grow, label %store, !prof !0
grow:
  call void @work(ptr %p)
  call void @work(ptr %p)
  br label %store
store:
  store i32 1, ptr %p
  br i1 %dirty, label %flush, label %done, !prof !0
flush:
  call void @work(ptr %p)
  call void @work(ptr %p)
  br label %done
done:
  ret void
}

define void @caller(ptr %p, i1 %a, i1 %b) {
  call void @push(ptr %p, i1 %a, i1 %b)
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
