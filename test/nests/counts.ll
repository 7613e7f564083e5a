; RUN: opt -run -passes=nest-opt -force-vector-width=4 -verify-each -verify-semantics %s | FileCheck %s

; A count that decides for itself whether it grows cannot be kept apart from its total.
; CHECK: 3
target triple = "x86_64-unknown-linux-gnu"

@format = constant [5 x i8] c"%ld\0A\00"
@limits = constant [8 x i32] [i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3]

declare i32 @printf(ptr, ...)

define i64 @climb(ptr %limits, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %now, %loop ]
  %at = getelementptr inbounds i32, ptr %limits, i64 %i
  %limit = load i32, ptr %at
  %low = trunc i64 %count to i32
  %is.below = icmp slt i32 %low, %limit
  %one = zext i1 %is.below to i64
  %now = add i64 %count, %one
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %now
}

define i32 @main() {
  %count = call i64 @climb(ptr @limits, i64 8)
  call i32 (ptr, ...) @printf(ptr @format, i64 %count)
  ret i32 0
}
