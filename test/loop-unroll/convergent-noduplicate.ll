; A convergent call may be copied, but not split between a main loop and a remainder
; chosen by a per-thread trip count. A noduplicate call may not be copied at all.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-runtime -unroll-count=4 %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@exact(
; CHECK-COUNT-4: call void @barrier(
; CHECK-LABEL: define {{.*}}@ragged(
; CHECK-NOT: = {{and|urem|udiv|lshr}} {{(exact )?}}i32
; CHECK-LABEL: define {{.*}}@single(
; CHECK: call void @only_one(
; CHECK-NOT: call void @only_one(

declare void @barrier(i32) convergent nounwind
declare void @only_one(i32) noduplicate nounwind

define void @exact() convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @barrier(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @ragged(i32 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @barrier(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @single() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @only_one(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
