; RUN: opt -S -passes=indvars -verify-each -verify-semantics %s | FileCheck %s

; With no trips the result is 7, even if the step is poison. 7 + n * step would be poison.
; CHECK-LABEL: @unused_step(
; CHECK-NOT:     mul
; CHECK:         phi i32 [ %sum, %loop ]
define i32 @unused_step(i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = add i32 %i, 1
  %again = icmp ne i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %sum
}

; CHECK-LABEL: @defined_step(
; CHECK:         mul i32
; CHECK-NOT:     phi
define i32 @defined_step(i32 %n, i32 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = add i32 %i, 1
  %again = icmp ne i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %sum
}

; CHECK-LABEL: @used_step(
; CHECK:         mul i32
; CHECK-NOT:     phi
define i32 @used_step(i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = add i32 %i, 1
  %again = icmp ne i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; The count divides by the step, but is 0 whatever that is if the first test fails.
; CHECK-LABEL: @stride(
; CHECK-NOT:     mul
; CHECK:         phi i32 [ %i, %loop ]
define i32 @stride(i32 %n, i32 %step) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, %step
  %again = icmp slt i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}
