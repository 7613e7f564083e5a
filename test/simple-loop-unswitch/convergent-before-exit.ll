; Threads that leave on the invariant flag still take part in the first convergent
; call, though it touches no memory. The exit test may not move ahead of that call.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-mssa(simple-loop-unswitch)' %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@gather(
; CHECK-NOT: br i1
; CHECK: {{br label|call i32 @sum_over_threads}}

declare i32 @sum_over_threads(i32) convergent nounwind willreturn memory(none)

define void @gather(ptr %out, i32 %mine, i1 noundef %idle) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %work ]
  %share = add i32 %mine, %i
  %all = call i32 @sum_over_threads(i32 %share)
  br i1 %idle, label %exit, label %work
work:
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %all, ptr %slot
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 16
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
