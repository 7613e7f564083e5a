; A test on memory moves if one of its sides leaves that memory alone, and the load is sure to run.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='simple-loop-unswitch<nontrivial>' %s | FileCheck %s

declare void @clobber()
declare void @may_exit() memory(none)

; CHECK:       declare void @clobber()
; CHECK:       ; Function Attrs: memory(none)
; CHECK-NEXT:  declare void @may_exit() #0
; CHECK-LABEL: define void @one_side_clobbers(ptr %flag, ptr noalias %out) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %v = load i32, ptr %flag, align 4
; CHECK-NEXT:    %set = icmp ne i32 %v, 0
; CHECK-NEXT:    br i1 %set, label %loop.ph, label %loop.ph.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph.us: ; preds = %entry
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.us: ; preds = %latch.us, %loop.ph.us
; CHECK-NEXT:    br label %latch.us
; CHECK-EMPTY:
; CHECK-NEXT:  latch.us: ; preds = %loop.us
; CHECK-NEXT:    store i32 1, ptr %out, align 4
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %loop.ph
; CHECK-NEXT:    %v1 = load i32, ptr %flag, align 4
; CHECK-NEXT:    %set2 = icmp ne i32 %v1, 0
; CHECK-NEXT:    br i1 %set2, label %slow, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  slow: ; preds = %loop
; CHECK-NEXT:    call void @clobber()
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %slow, %loop
; CHECK-NEXT:    store i32 1, ptr %out, align 4
; CHECK-NEXT:    br label %loop, !llvm.loop !0
; CHECK-NEXT:  }
define void @one_side_clobbers(ptr %flag, ptr noalias %out) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %flag
  %set = icmp ne i32 %v, 0
  br i1 %set, label %slow, label %latch
slow:
  call void @clobber()
  br label %latch
latch:
  store i32 1, ptr %out
  br label %loop
}

; CHECK-LABEL: define void @both_sides_clobber(ptr %flag, ptr %out) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %entry
; CHECK-NEXT:    %v = load i32, ptr %flag, align 4
; CHECK-NEXT:    %set = icmp ne i32 %v, 0
; CHECK-NEXT:    br i1 %set, label %slow, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  slow: ; preds = %loop
; CHECK-NEXT:    call void @clobber()
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %slow, %loop
; CHECK-NEXT:    store i32 1, ptr %out, align 4
; CHECK-NEXT:    br label %loop
; CHECK-NEXT:  }
define void @both_sides_clobber(ptr %flag, ptr %out) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %flag
  %set = icmp ne i32 %v, 0
  br i1 %set, label %slow, label %latch
slow:
  call void @clobber()
  br label %latch
latch:
  store i32 1, ptr %out
  br label %loop
}

; CHECK-LABEL: define void @load_may_not_run(ptr %flag) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %entry
; CHECK-NEXT:    call void @may_exit()
; CHECK-NEXT:    %set = load i1, ptr %flag, align 1
; CHECK-NEXT:    br i1 %set, label %slow, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  slow: ; preds = %loop
; CHECK-NEXT:    call void @clobber()
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %slow, %loop
; CHECK-NEXT:    br label %loop
; CHECK-NEXT:  }
define void @load_may_not_run(ptr %flag) {
entry:
  br label %loop
loop:
  call void @may_exit()
  %set = load i1, ptr %flag
  br i1 %set, label %slow, label %latch
slow:
  call void @clobber()
  br label %latch
latch:
  br label %loop
}
; CHECK:       attributes #0 = { memory(none) }
; CHECK:       !0 = distinct !{!0, !1}
; CHECK-NEXT:  !1 = !{!"llvm.loop.unswitch.partial.disable"}
