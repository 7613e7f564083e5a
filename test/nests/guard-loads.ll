; RUN: printf 'function size_after\nnest i j\nunroll j 2\n' >steps
; RUN: not opt -run -passes=nest-opt -schedule=steps %s 2>&1 | FileCheck %s

; The first loop leaves its counter at n only if n is positive, and the guard loads before it has checked that.
; CHECK: cannot be scheduled: the number of trips is not an affine function
target triple = "x86_64-unknown-linux-gnu"

@sizes = global [2 x i64] [i64 0, i64 3]

define void @size_after(ptr noalias %a, ptr noalias %sizes, i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %first, label %between
between:
  %size.at = getelementptr inbounds i64, ptr %sizes, i64 %i.next
  %size = load i64, ptr %size.at
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %to = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 1, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %size
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define i32 @main() {
  %a = alloca [3 x i32]
  call void @size_after(ptr %a, ptr @sizes, i64 -1000000)
  ret i32 0
}
