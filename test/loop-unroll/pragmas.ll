; RUN: opt -disable-output -verify-each -verify-dom-info -verify-loop-info -passes=loop-unroll -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=warning

declare void @use(i32)

declare void @barrier() convergent
declare void @once() noduplicate

; CHECK: not unrolled: its metadata forbids that
define void @disabled(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK: completely unrolled loop with 500 iterations
define void @full(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 500
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; CHECK: warning: {{.*}}loop not unrolled completely as its pragma asks: the trip count is not constant
define void @full_unknown(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !4
exit:
  ret void
}

; CHECK: unrolled loop by a factor of 3 with run-time trip count
define void @count(i32 %n, ptr %p) {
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

; CHECK: unrolled loop by a factor of 3{{$}}
define void @count_without_remainder(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !7
exit:
  ret void
}

; CHECK: unrolled loop by a factor of 8 with run-time trip count
define void @enabled(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !9
exit:
  ret void
}

; CHECK: warning: {{.*}}loop not unrolled by 3 as its pragma asks
define void @convergent(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @barrier()
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !11
exit:
  ret void
}

; CHECK: warning: {{.*}}loop not unrolled as its pragma asks: it contains a noduplicate call
define void @unique(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @once()
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %exit, !llvm.loop !12
exit:
  ret void
}

; CHECK: warning: {{.*}}exceed the limit of 524288 instructions
define void @huge(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 100000000
  br i1 %more, label %loop, label %exit, !llvm.loop !13
exit:
  ret void
}

; CHECK: not unrolled: its metadata forbids that
define void @not_forced(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %exit, !llvm.loop !14
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.full"}
!4 = distinct !{!4, !3}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.unroll.count", i32 3}
!7 = distinct !{!7, !6, !8}
!8 = !{!"llvm.loop.unroll.runtime.disable"}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.enable"}
!11 = distinct !{!11, !6}
!12 = distinct !{!12, !3}
!13 = distinct !{!13, !3}
!14 = distinct !{!14, !15}
!15 = !{!"llvm.loop.disable_nonforced"}
