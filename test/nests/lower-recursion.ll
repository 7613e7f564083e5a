; RUN: opt -S -passes=nest-opt -verify-each %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; A recursive function gives its buffers back before it goes deeper.
; CHECK-LABEL: define void @guarded(
; CHECK-NOT: alloca
; CHECK: [[SAVED:%.*]] = call ptr @llvm.stacksave
; CHECK-NEXT: %nest.buffer = alloca
; CHECK: call void @llvm.stackrestore.p0(ptr [[SAVED]])
; CHECK: call void @guarded(
define void @guarded(ptr noalias %a, ptr noalias %sums, i64 %n, i1 %again) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %column, label %exit
column:
  %j = phi i64 [ 0, %entry ], [ %j.next, %add ]
  br label %row
row:
  %i = phi i64 [ 0, %column ], [ %i.next, %row ]
  %sum = phi double [ 0.0, %column ], [ %sum.next, %row ]
  %at = getelementptr inbounds [512 x double], ptr %a, i64 %i, i64 %j
  %x = load double, ptr %at
  %sum.next = fadd double %sum, %x
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, %n
  br i1 %i.done, label %add, label %row
add:
  %to = getelementptr inbounds double, ptr %sums, i64 %j
  %old = load double, ptr %to
  %new = fadd double %old, %sum.next
  store double %new, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 512
  br i1 %j.done, label %after, label %column
after:
  br i1 %again, label %deeper, label %exit
deeper:
  call void @guarded(ptr %a, ptr %sums, i64 %n, i1 false)
  br label %exit
exit:
  ret void
}

; In the entry block it could not, so the planner does without.
; CHECK-LABEL: define void @at_once(
; CHECK-NOT: alloca
; CHECK: call void @at_once(
define void @at_once(ptr noalias %a, ptr noalias %sums, i64 %n, i1 %again) {
entry:
  br label %column
column:
  %j = phi i64 [ 0, %entry ], [ %j.next, %add ]
  br label %row
row:
  %i = phi i64 [ 0, %column ], [ %i.next, %row ]
  %sum = phi double [ 0.0, %column ], [ %sum.next, %row ]
  %at = getelementptr inbounds [512 x double], ptr %a, i64 %i, i64 %j
  %x = load double, ptr %at
  %sum.next = fadd double %sum, %x
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, 4096
  br i1 %i.done, label %add, label %row
add:
  %to = getelementptr inbounds double, ptr %sums, i64 %j
  %old = load double, ptr %to
  %new = fadd double %old, %sum.next
  store double %new, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 512
  br i1 %j.done, label %after, label %column
after:
  br i1 %again, label %deeper, label %exit
deeper:
  call void @at_once(ptr %a, ptr %sums, i64 %n, i1 false)
  br label %exit
exit:
  ret void
}
