; A preheader, one latch that takes the metadata, and dedicated exits. Two loops on one header are separated.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-simplify %s | FileCheck %s

declare i1 @more()

; CHECK:       declare i1 @more()
; CHECK-LABEL: define i32 @all_three(i1 %go) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %go, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop.backedge, %loop.preheader
; CHECK-NEXT:    %i = phi i32 [ 0, %loop.preheader ], [ %i.ph, %loop.backedge ]
; CHECK-NEXT:    %c = call i1 @more()
; CHECK-NEXT:    br i1 %c, label %loop.backedge, label %again
; CHECK-EMPTY:
; CHECK-NEXT:  again: ; preds = %loop
; CHECK-NEXT:    %d = call i1 @more()
; CHECK-NEXT:    br i1 %d, label %loop.backedge, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.backedge: ; preds = %again, %loop
; CHECK-NEXT:    %i.ph = phi i32 [ 1, %loop ], [ 2, %again ]
; CHECK-NEXT:    br label %loop, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit: ; preds = %again
; CHECK-NEXT:    %r.ph = phi i32 [ %i, %again ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %done.loopexit, %entry
; CHECK-NEXT:    %r = phi i32 [ -1, %entry ], [ %r.ph, %done.loopexit ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @all_three(i1 %go) {
entry:
  br i1 %go, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %again ]
  %c = call i1 @more()
  br i1 %c, label %loop, label %again, !llvm.loop !0
again:
  %d = call i1 @more()
  br i1 %d, label %loop, label %done, !llvm.loop !0
done:
  %r = phi i32 [ -1, %entry ], [ %i, %again ]
  ret i32 %r
}

; CHECK-LABEL: define void @shared_header() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop.outer
; CHECK-EMPTY:
; CHECK-NEXT:  loop.outer: ; preds = %step, %entry
; CHECK-NEXT:    %i.ph = phi i32 [ 0, %entry ], [ %next, %step ]
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %loop.outer
; CHECK-NEXT:    %c = call i1 @more()
; CHECK-NEXT:    br i1 %c, label %loop, label %step
; CHECK-EMPTY:
; CHECK-NEXT:  step: ; preds = %loop
; CHECK-NEXT:    %i.lcssa = phi i32 [ %i.ph, %loop ]
; CHECK-NEXT:    %next = add i32 %i.lcssa, 1
; CHECK-NEXT:    br label %loop.outer
; CHECK-NEXT:  }
define void @shared_header() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i, %loop ], [ %next, %step ]
  %c = call i1 @more()
  br i1 %c, label %loop, label %step
step:
  %next = add i32 %i, 1
  br label %loop
}

!0 = distinct !{!0}
; CHECK:       !0 = distinct !{!0}
