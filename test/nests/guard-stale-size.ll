; RUN: printf 'function stale\nnest i j\nunroll j 2\n' >steps
; RUN: opt -passes=nest-opt -schedule=steps -verify-each -pass-remarks=nest %s -o new.bc 2>&1 | FileCheck %s
; RUN: opt -run new.bc

; The variable starts with an old value of its cell, which is no index into the sizes.
; CHECK: unroll j 2
target triple = "x86_64-unknown-linux-gnu"

@cells = global [8 x i32] zeroinitializer
@sizes = global [2 x i64] [i64 0, i64 3]
@choice = global i64 1000000

define void @stale(ptr noalias %a, ptr noalias %sizes, ptr noalias %choice) {
entry:
  %before = load i64, ptr %choice
  store i64 1, ptr %choice
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %k = phi i64 [ %before, %entry ], [ %now, %first ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %low = trunc i64 %k to i32
  store i32 %low, ptr %at
  %now = load i64, ptr %choice
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 8
  br i1 %i.more, label %first, label %between
between:
  %size.at = getelementptr inbounds i64, ptr %sizes, i64 %now
  %size = load i64, ptr %size.at
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %to = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %size
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @stale(ptr @cells, ptr @sizes, ptr @choice)
  %status = load i32, ptr getelementptr (i32, ptr @cells, i64 2)
  ret i32 %status
}
