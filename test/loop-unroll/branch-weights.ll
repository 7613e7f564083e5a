; A loop of 100 trips on average becomes one of 25. A profile that shows two trips has them peeled.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll<runtime>' -unroll-max-count=4 %s | FileCheck %s
; CHECK-LABEL: @long(
; CHECK: br i1 %niter.ncmp, label %loop, {{.*}} !prof [[MAIN:![0-9]+]]
; CHECK: br i1 %lcmp.mod, {{.*}} !prof [[EXTRA:![0-9]+]]
; CHECK: label %loop.epil, {{.*}} !prof [[REST:![0-9]+]]
; CHECK-LABEL: @short(
; CHECK: call void @use(i32 0)
; CHECK: call void @use(i32 1)
; CHECK: call void @use(i32 %i)
; CHECK-NOT: call void @use
; CHECK-DAG: [[MAIN]] = !{!"branch_weights", i32 240, i32 10}
; CHECK-DAG: [[EXTRA]] = !{!"branch_weights", i32 3, i32 1}
; CHECK-DAG: [[REST]] = !{!"branch_weights", i32 10, i32 10}

declare void @use(i32)

define void @long(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !prof !0
exit:
  ret void
}

define void @short(i32 %n, ptr %p) !prof !2 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !prof !1
exit:
  ret void
}

!0 = !{!"branch_weights", i32 990, i32 10}
!1 = !{!"branch_weights", i32 7, i32 7}
!2 = !{!"function_entry_count", i64 7}
