; Only the copies that can be the last keep their exit test.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-unroll -unroll-count=4 %s | FileCheck %s

declare void @use(i32)

; CHECK:       declare void @use(i32)
; CHECK-LABEL: define void @divides(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    call void @use(i32 %next)
; CHECK-NEXT:    %next.1 = add nsw i32 %i, 2
; CHECK-NEXT:    call void @use(i32 %next.1)
; CHECK-NEXT:    %next.2 = add nsw i32 %i, 3
; CHECK-NEXT:    call void @use(i32 %next.2)
; CHECK-NEXT:    %next.3 = add nsw i32 %i, 4
; CHECK-NEXT:    %more.3 = icmp ne i32 %next.3, 100
; CHECK-NEXT:    br i1 %more.3, label %loop, label %exit, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @divides(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @breaks_out(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop.2, %entry
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop.2 ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    call void @use(i32 %next)
; CHECK-NEXT:    %next.1 = add nsw i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 102
; CHECK-NEXT:    br i1 %more.1, label %loop.2, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.2: ; preds = %loop
; CHECK-NEXT:    call void @use(i32 %next.1)
; CHECK-NEXT:    %next.2 = add nsw i32 %i, 3
; CHECK-NEXT:    call void @use(i32 %next.2)
; CHECK-NEXT:    %next.3 = add nsw i32 %i, 4
; CHECK-NEXT:    br label %loop, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @breaks_out(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 102
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @even(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %twice = shl i32 %n, 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop.2, %entry
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop.2 ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    call void @use(i32 %next)
; CHECK-NEXT:    %next.1 = add nsw i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, %twice
; CHECK-NEXT:    br i1 %more.1, label %loop.2, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.2: ; preds = %loop
; CHECK-NEXT:    call void @use(i32 %next.1)
; CHECK-NEXT:    %next.2 = add nsw i32 %i, 3
; CHECK-NEXT:    call void @use(i32 %next.2)
; CHECK-NEXT:    %next.3 = add nsw i32 %i, 4
; CHECK-NEXT:    %more.3 = icmp ne i32 %next.3, %twice
; CHECK-NEXT:    br i1 %more.3, label %loop, label %exit, !llvm.loop !3
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %loop.2, %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @even(i32 %n, ptr %p) {
entry:
  %twice = shl i32 %n, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %twice
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
; CHECK:       !0 = distinct !{!0, !1}
; CHECK-NEXT:  !1 = !{!"llvm.loop.unroll.disable"}
; CHECK-NEXT:  !2 = distinct !{!2, !1}
; CHECK-NEXT:  !3 = distinct !{!3, !1}
