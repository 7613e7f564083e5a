; A count is as wide as the values that decide it.
; RUN: opt -S -passes=nest-opt -force-vector-width=4 -verify-each -verify-semantics %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @floats(
; CHECK:         add <4 x i32>
define i64 @floats(ptr %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %now, %loop ]
  %at = getelementptr inbounds float, ptr %x, i64 %i
  %value = load float, ptr %at
  %is.set = fcmp une float %value, 0.0
  %one = zext i1 %is.set to i64
  %now = add i64 %count, %one
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %now
}

; CHECK-LABEL: @doubles(
; CHECK:         add <4 x i64>
define i64 @doubles(ptr %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %now, %loop ]
  %at = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %at
  %is.set = fcmp une double %value, 0.0
  %one = zext i1 %is.set to i64
  %now = add i64 %count, %one
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %now
}
