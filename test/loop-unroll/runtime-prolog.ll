; With a factor of two, the left-over trip needs no loop.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='require<domfrontier>,loop-unroll<runtime>' -unroll-count=2 -unroll-runtime-epilog=false %s | FileCheck %s

; CHECK-LABEL: define i32 @sum(ptr %p, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i64 %n, -1
; CHECK-NEXT:    %xtraiter = and i64 %n, 1
; CHECK-NEXT:    %1 = icmp ult i64 %0, 1
; CHECK-NEXT:    %lcmp.mod = icmp ne i64 %xtraiter, 0
; CHECK-NEXT:    br i1 %lcmp.mod, label %loop.prol.preheader, label %loop.prol.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.prol.preheader: ; preds = %entry
; CHECK-NEXT:    %v.prol = load i32, ptr %p, align 4
; CHECK-NEXT:    br label %loop.prol.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.prol.loopexit: ; preds = %loop.prol.preheader, %entry
; CHECK-NEXT:    %i.unr = phi i64 [ 0, %entry ], [ 1, %loop.prol.preheader ]
; CHECK-NEXT:    %sum.unr = phi i32 [ 0, %entry ], [ %v.prol, %loop.prol.preheader ]
; CHECK-NEXT:    %total.lcssa.unr = phi i32 [ poison, %entry ], [ %v.prol, %loop.prol.preheader ]
; CHECK-NEXT:    br i1 %1, label %exit, label %entry.new
; CHECK-EMPTY:
; CHECK-NEXT:  entry.new: ; preds = %loop.prol.loopexit
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry.new
; CHECK-NEXT:    %i = phi i64 [ %i.unr, %entry.new ], [ %next.1, %loop ]
; CHECK-NEXT:    %sum = phi i32 [ %sum.unr, %entry.new ], [ %total.1, %loop ]
; CHECK-NEXT:    %at = getelementptr inbounds i32, ptr %p, i64 %i
; CHECK-NEXT:    %v = load i32, ptr %at, align 4
; CHECK-NEXT:    %total = add i32 %sum, %v
; CHECK-NEXT:    %next = add nuw i64 %i, 1
; CHECK-NEXT:    %at.1 = getelementptr inbounds i32, ptr %p, i64 %next
; CHECK-NEXT:    %v.1 = load i32, ptr %at.1, align 4
; CHECK-NEXT:    %total.1 = add i32 %total, %v.1
; CHECK-NEXT:    %next.1 = add nuw i64 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i64 %next.1, %n
; CHECK-NEXT:    br i1 %more.1, label %loop, label %exit.loopexit, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  exit.loopexit: ; preds = %loop
; CHECK-NEXT:    %total.lcssa.ph = phi i32 [ %total.1, %loop ]
; CHECK-NEXT:    br label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %exit.loopexit, %loop.prol.loopexit
; CHECK-NEXT:    %total.lcssa = phi i32 [ %total.lcssa.unr, %loop.prol.loopexit ], [ %total.lcssa.ph, %exit.loopexit ]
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
