; RUN: printf 'function shift\nunroll i 2\n' >steps
; RUN: opt -run -passes=nest-opt -schedule=steps -verify-each -verify-semantics %s | FileCheck %s

; Each stage of a short loop starts its counter anew, so a[i + 2] of the first is a[i] of the second.
; CHECK: 7 7 7
target triple = "x86_64-unknown-linux-gnu"

@format = constant [10 x i8] c"%d %d %d\0A\00"
@cells = global [5 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14]

declare i32 @printf(ptr, ...)

define void @shift(ptr noalias %a, ptr noalias %ahead, ptr noalias %seen) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %a, i64 %i
  %later = getelementptr inbounds i32, ptr %here, i64 2
  %x = load i32, ptr %later
  %x.to = getelementptr inbounds i32, ptr %ahead, i64 %i
  store i32 %x, ptr %x.to
  store i32 7, ptr %here
  %y = load i32, ptr %here
  %y.to = getelementptr inbounds i32, ptr %seen, i64 %i
  store i32 %y, ptr %y.to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @main() {
  %ahead = alloca [3 x i32]
  %seen = alloca [3 x i32]
  call void @shift(ptr @cells, ptr %ahead, ptr %seen)
  %all = load [3 x i32], ptr %seen
  %x = extractvalue [3 x i32] %all, 0
  %y = extractvalue [3 x i32] %all, 1
  %z = extractvalue [3 x i32] %all, 2
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y, i32 %z)
  ret i32 0
}
