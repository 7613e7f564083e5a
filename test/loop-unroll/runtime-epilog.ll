; A factor that is no power of two, with the left-over trips in a loop that follows.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='require<domfrontier>,loop-unroll<runtime>' -unroll-count=3 %s | FileCheck %s

; CHECK-LABEL: define i32 @sum(ptr %p, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i64 %n, -1
; CHECK-NEXT:    %1 = urem i64 %0, 3
; CHECK-NEXT:    %2 = add i64 %1, 1
; CHECK-NEXT:    %xtraiter = urem i64 %2, 3
; CHECK-NEXT:    %3 = icmp ult i64 %0, 2
; CHECK-NEXT:    br i1 %3, label %loop.epil.preheader, label %entry.new
; CHECK-EMPTY:
; CHECK-NEXT:  entry.new: ; preds = %entry
; CHECK-NEXT:    %unroll_iter = sub i64 %n, %xtraiter
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry.new
; CHECK-NEXT:    %i = phi i64 [ 0, %entry.new ], [ %next.2, %loop ]
; CHECK-NEXT:    %sum = phi i32 [ 0, %entry.new ], [ %total.2, %loop ]
; CHECK-NEXT:    %niter = phi i64 [ 0, %entry.new ], [ %niter.next, %loop ]
; CHECK-NEXT:    %at = getelementptr inbounds i32, ptr %p, i64 %i
; CHECK-NEXT:    %v = load i32, ptr %at, align 4
; CHECK-NEXT:    %total = add i32 %sum, %v
; CHECK-NEXT:    %next = add nuw i64 %i, 1
; CHECK-NEXT:    %at.1 = getelementptr inbounds i32, ptr %p, i64 %next
; CHECK-NEXT:    %v.1 = load i32, ptr %at.1, align 4
; CHECK-NEXT:    %total.1 = add i32 %total, %v.1
; CHECK-NEXT:    %next.1 = add nuw i64 %i, 2
; CHECK-NEXT:    %at.2 = getelementptr inbounds i32, ptr %p, i64 %next.1
; CHECK-NEXT:    %v.2 = load i32, ptr %at.2, align 4
; CHECK-NEXT:    %total.2 = add i32 %total.1, %v.2
; CHECK-NEXT:    %next.2 = add nuw i64 %i, 3
; CHECK-NEXT:    %niter.next = add i64 %niter, 3
; CHECK-NEXT:    %niter.ncmp = icmp ne i64 %niter.next, %unroll_iter
; CHECK-NEXT:    br i1 %niter.ncmp, label %loop, label %exit.unr-lcssa, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  exit.unr-lcssa: ; preds = %loop
; CHECK-NEXT:    %next.2.lcssa = phi i64 [ %next.2, %loop ]
; CHECK-NEXT:    %total.2.lcssa = phi i32 [ %total.2, %loop ]
; CHECK-NEXT:    %lcmp.mod = icmp ne i64 %xtraiter, 0
; CHECK-NEXT:    br i1 %lcmp.mod, label %loop.epil.preheader, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.epil.preheader: ; preds = %exit.unr-lcssa, %entry
; CHECK-NEXT:    %i.epil.init = phi i64 [ 0, %entry ], [ %next.2.lcssa, %exit.unr-lcssa ]
; CHECK-NEXT:    %sum.epil.init = phi i32 [ 0, %entry ], [ %total.2.lcssa, %exit.unr-lcssa ]
; CHECK-NEXT:    br label %loop.epil
; CHECK-EMPTY:
; CHECK-NEXT:  loop.epil: ; preds = %loop.epil, %loop.epil.preheader
; CHECK-NEXT:    %i.epil = phi i64 [ %i.epil.init, %loop.epil.preheader ], [ %next.epil, %loop.epil ]
; CHECK-NEXT:    %sum.epil = phi i32 [ %sum.epil.init, %loop.epil.preheader ], [ %total.epil, %loop.epil ]
; CHECK-NEXT:    %at.epil = getelementptr inbounds i32, ptr %p, i64 %i.epil
; CHECK-NEXT:    %v.epil = load i32, ptr %at.epil, align 4
; CHECK-NEXT:    %total.epil = add i32 %sum.epil, %v.epil
; CHECK-NEXT:    %next.epil = add nuw i64 %i.epil, 1
; CHECK-NEXT:    %more.epil = icmp ne i64 %next.epil, %n
; CHECK-NEXT:    br i1 %more.epil, label %loop.epil, label %exit.loopexit, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  exit.loopexit: ; preds = %loop.epil
; CHECK-NEXT:    %total.lcssa.ph = phi i32 [ %total.epil, %loop.epil ]
; CHECK-NEXT:    br label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %exit.loopexit, %exit.unr-lcssa
; CHECK-NEXT:    %total.lcssa = phi i32 [ %total.lcssa.ph, %exit.loopexit ], [ %total.2.lcssa, %exit.unr-lcssa ]
; CHECK-NEXT:    ret i32 %total.lcssa
; CHECK-NEXT:  }
define i32 @sum(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %total = add i32 %sum, %v
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}
; CHECK:       !0 = distinct !{!0, !1}
; CHECK-NEXT:  !1 = !{!"llvm.loop.unroll.disable"}
; CHECK-NEXT:  !2 = distinct !{!2, !1}
