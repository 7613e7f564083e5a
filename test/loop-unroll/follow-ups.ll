; The resulting loops get the follow-up properties, or else keep theirs and are not unrolled again.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-unroll %s | FileCheck %s
; CHECK-LABEL: @named(
; CHECK: label %loop, {{.*}} !llvm.loop [[MAIN:![0-9]+]]
; CHECK: label %loop.epil, {{.*}} !llvm.loop [[REST:![0-9]+]]
; CHECK-LABEL: @plain(
; CHECK: label %loop, {{.*}} !llvm.loop [[PLAIN:![0-9]+]]
; CHECK: [[MAIN]] = distinct !{[[MAIN]], [[ALL:![0-9]+]], [[UNROLLED:![0-9]+]]}
; CHECK: [[ALL]] = !{!"all"}
; CHECK: [[UNROLLED]] = !{!"unrolled"}
; CHECK: [[REST]] = distinct !{[[REST]], [[ALL]], [[REMAINDER:![0-9]+]]}
; CHECK: [[REMAINDER]] = !{!"remainder"}
; CHECK: [[PLAIN]] = distinct !{[[PLAIN]], [[KEPT:![0-9]+]], [[DONE:![0-9]+]]}
; CHECK: [[KEPT]] = !{!"llvm.loop.mustprogress"}
; CHECK: [[DONE]] = !{!"llvm.loop.unroll.disable"}

declare void @use(i32)

define void @named(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @plain(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !5
exit:
  ret void
}

!0 = distinct !{!0, !1, !2, !3, !4}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = !{!"llvm.loop.unroll.followup_all", !{!"all"}}
!3 = !{!"llvm.loop.unroll.followup_unrolled", !{!"unrolled"}}
!4 = !{!"llvm.loop.unroll.followup_remainder", !{!"remainder"}}
!5 = distinct !{!5, !1, !6}
!6 = !{!"llvm.loop.mustprogress"}
