; RUN: opt -run -passes=nest-opt -force-vector-width=4 -verify-each -verify-semantics %s | FileCheck %s
; RUN: opt -S -passes=nest-opt -force-vector-width=4 %s | FileCheck %s --check-prefix=CODE

; An overflow check is ruled out by the true sum or product: 200 is not -56, and nothing has wrapped.
; CHECK: 1 1 1 0 1
; CODE-LABEL: define i32 @in_range(
; CODE: store <4 x i8>
target triple = "x86_64-unknown-linux-gnu"

@format = constant [16 x i8] c"%d %d %d %d %d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @add_large(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 60, %entry ], [ %next, %body ]
  %checked = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %i, i8 200)
  %overflows = extractvalue { i8, i1 } %checked, 1
  br i1 %overflows, label %panic, label %body
body:
  %at = getelementptr inbounds i8, ptr %a, i8 %i
  store i8 1, ptr %at
  %next = add nuw nsw i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
panic:
  ret i32 1
exit:
  ret i32 0
}

define i32 @subtract_large(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 60, %entry ], [ %next, %body ]
  %checked = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %i, i8 200)
  %overflows = extractvalue { i8, i1 } %checked, 1
  br i1 %overflows, label %panic, label %body
body:
  %at = getelementptr inbounds i8, ptr %a, i8 %i
  store i8 1, ptr %at
  %next = add nuw nsw i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
panic:
  ret i32 1
exit:
  ret i32 0
}

define i32 @scale_size(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %checked = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %n, i64 1152921504606846976)
  %overflows = extractvalue { i64, i1 } %checked, 1
  br i1 %overflows, label %panic, label %body
body:
  %at = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
panic:
  ret i32 1
exit:
  ret i32 0
}

define i32 @in_range(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %checked = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %i, i8 200)
  %overflows = extractvalue { i8, i1 } %checked, 1
  br i1 %overflows, label %panic, label %body
body:
  %at = getelementptr inbounds i8, ptr %a, i8 %i
  store i8 1, ptr %at
  %next = add nuw nsw i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
panic:
  ret i32 1
exit:
  ret i32 0
}

define i32 @main() {
  %a = alloca [128 x i8]
  %sum = call i32 @add_large(ptr %a, i8 100)
  %difference = call i32 @subtract_large(ptr %a, i8 100)
  %product = call i32 @scale_size(ptr %a, i64 100)
  %last = call i32 @in_range(ptr %a, i8 56)
  %beyond = call i32 @in_range(ptr %a, i8 57)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum, i32 %difference, i32 %product, i32 %last, i32 %beyond)
  ret i32 0
}
