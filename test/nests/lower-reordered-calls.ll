; RUN: opt -run -passes=nest-opt -force-vector-width=4 -verify-each -verify-semantics %s | FileCheck %s

; A call with two overloaded types, between loads and a store that go backwards.
; CHECK: -1 0 1 1
target triple = "x86_64-unknown-linux-gnu"

@format = constant [13 x i8] c"%d %d %d %d\0A\00"
@numbers = constant [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]

declare i32 @printf(ptr, ...)

define void @order(ptr noalias %a, ptr %b, i64 %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %last, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %sign = call i32 @llvm.scmp.i32.i32(i32 %x, i32 2)
  store i32 %sign, ptr %to
  %next = add nsw i64 %i, -1
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @main() {
  %a = alloca [8 x i32], align 16
  call void @order(ptr %a, ptr @numbers, i64 7)
  %signs = load <4 x i32>, ptr %a
  %s0 = extractelement <4 x i32> %signs, i32 0
  %s1 = extractelement <4 x i32> %signs, i32 1
  %s2 = extractelement <4 x i32> %signs, i32 2
  %s3 = extractelement <4 x i32> %signs, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %s0, i32 %s1, i32 %s2, i32 %s3)
  ret i32 0
}
