; RUN: opt -passes=nest-opt -random-schedules=1 -pass-remarks-missed=nest -disable-output %s 2>&1 | FileCheck %s

; The loop goes only once the first load has gone, which waits for the branch, and that for the second load.
; CHECK: loop i is left as it is: the nest does nothing
target triple = "x86_64-unknown-linux-gnu"

define void @idle(ptr %flags, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %flag.at = getelementptr inbounds i8, ptr %flags, i64 %i
  %flag = load i8, ptr %flag.at
  %is.set = icmp ne i8 %flag, 0
  br i1 %is.set, label %look, label %latch
look:
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %unused = load i32, ptr %at
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
