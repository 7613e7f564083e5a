; An x86 processor with a loop buffer turns on run-time unrolling, up to that size, for loops without calls.
; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes=loop-unroll 2>&1 | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @use(i32)

; CHECK: unrolled loop by a factor of 8 with run-time trip count
define void @stores(i32 %n, ptr %p) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK: run-time unrolling is off
define void @calls(i32 %n, ptr %p) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK: not unrolled: two copies would have size 6, and the threshold is 0
define void @small(i32 %n, ptr %p) optsize #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

attributes #0 = { "target-cpu"="x86-64" }
