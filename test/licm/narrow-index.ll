; A narrow index keeps its nsw, by which it is widened, and so is not regrouped.
; RUN: opt -S -passes=licm -verify-each %s | FileCheck %s

; CHECK:      %column = add nsw i32 %x, %dx
; CHECK-NEXT: %index = add nsw i32 %column, %row
define void @f(ptr %p, i32 %x, i32 %row, i32 %n) {
entry:
  br label %loop
loop:
  %dx = phi i32 [ 0, %entry ], [ %next, %loop ]
  %column = add nsw i32 %x, %dx
  %index = add nsw i32 %column, %row
  %wide = sext i32 %index to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 1, ptr %at
  %next = add nsw i32 %dx, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
