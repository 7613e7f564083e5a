; RUN: opt -S -passes=nest-opt -force-vector-width=8 -force-vector-interleave=1 -verify-each %s | FileCheck %s

; Lanes number their trips in 32 bits, so the vector loop stops after 2^30 of them, and the old loop goes on from there.
; CHECK:      [[NEXT:%.*]] = add nsw i64 {{%.*}}, 8
; CHECK-NEXT: icmp sle i64 [[NEXT]], 1073741824
; CHECK:      extractelement
; CHECK:      br i1 {{%.*}}, label %nest.next{{.*}}, label %nest.old
; CHECK:      %now = select i1 %hits, i32 %i, i32 %last
target triple = "x86_64-unknown-linux-gnu"

define i32 @last_multiple() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ -1, %entry ], [ %now, %loop ]
  %low = and i32 %i, 1023
  %hits = icmp eq i32 %low, 0
  %now = select i1 %hits, i32 %i, i32 %last
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, 1100000000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %now
}
