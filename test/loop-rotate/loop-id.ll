; Loop metadata follows the backedge through rotation, so both pragmas still apply.
; A count pragma is used up by one unrolling, while unrelated properties stay.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='function(loop(loop-rotate),loop-unroll,loop-unroll)' %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll --implicit-check-not='call void @tick('
; CHECK-LABEL: define {{.*}}@by_two(
; CHECK-COUNT-2: call void @tick(
; CHECK-LABEL: define {{.*}}@never(
; CHECK: call void @tick(
; CHECK: !{!"llvm.loop.vectorize.width", i32 1}

declare void @tick(i32)

define void @by_two() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, 1000
  br i1 %go, label %body, label %exit
body:
  call void @tick(i32 %i)
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
exit:
  ret void
}

define void @never() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, 3
  br i1 %go, label %body, label %exit
body:
  call void @tick(i32 %i)
  %next = add i32 %i, 1
  br label %head, !llvm.loop !3
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = !{!"llvm.loop.vectorize.width", i32 1}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.disable"}
