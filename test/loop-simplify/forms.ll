; A preheader, one latch that takes the metadata, and dedicated exits. Two loops on one header are separated.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-simplify %s | FileCheck %s

declare i1 @more()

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
