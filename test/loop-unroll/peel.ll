; Peeling makes a phi invariant, or decides a comparison by taking off the first or the last trip.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='require<domfrontier>,loop-unroll' %s | FileCheck %s

declare void @use(i32)

; CHECK:       declare void @use(i32)
; CHECK-LABEL: define void @settles(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 7)
; CHECK-NEXT:    %more.peel = icmp ne i32 1, %n
; CHECK-NEXT:    br i1 %more.peel, label %entry.peel.newph, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  entry.peel.newph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry.peel.newph
; CHECK-NEXT:    %i = phi i32 [ 1, %entry.peel.newph ], [ %next, %loop ]
; CHECK-NEXT:    call void @use(i32 %n)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %exit.loopexit, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  exit.loopexit: ; preds = %loop
; CHECK-NEXT:    br label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %exit.loopexit, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @settles(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ 7, %entry ], [ %n, %loop ]
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @first_two(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    %more.peel = icmp ne i32 1, %n
; CHECK-NEXT:    br i1 %more.peel, label %loop.peel1, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.peel1: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    %more.peel1 = icmp ne i32 2, %n
; CHECK-NEXT:    br i1 %more.peel1, label %entry.peel.newph, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  entry.peel.newph: ; preds = %loop.peel1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry.peel.newph
; CHECK-NEXT:    %i = phi i32 [ 2, %entry.peel.newph ], [ %next, %loop ]
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %exit.loopexit, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  exit.loopexit: ; preds = %loop
; CHECK-NEXT:    br label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %exit.loopexit, %loop.peel1, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @first_two(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %early = icmp slt i32 %i, 2
  %v = select i1 %early, i32 1, i32 2
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @last(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %some = icmp sgt i32 %n, 0
; CHECK-NEXT:    br i1 %some, label %loop.preheader, label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader: ; preds = %entry
; CHECK-NEXT:    %0 = add i32 %n, -1
; CHECK-NEXT:    %1 = icmp eq i32 %0, 0
; CHECK-NEXT:    br i1 %1, label %loop.peel, label %loop.preheader.new
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader.new: ; preds = %loop.preheader
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %loop.preheader.new
; CHECK-NEXT:    %i = phi i32 [ 0, %loop.preheader.new ], [ %next, %loop ]
; CHECK-NEXT:    store i32 44, ptr %p, align 4
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %2 = icmp ne i32 %next, %0
; CHECK-NEXT:    br i1 %2, label %loop, label %loop.peel.loopexit, !llvm.loop !4
; CHECK-EMPTY:
; CHECK-NEXT:  loop.peel.loopexit: ; preds = %loop
; CHECK-NEXT:    %i.last.ph = phi i32 [ %next, %loop ]
; CHECK-NEXT:    br label %loop.peel
; CHECK-EMPTY:
; CHECK-NEXT:  loop.peel: ; preds = %loop.peel.loopexit, %loop.preheader
; CHECK-NEXT:    %i.last = phi i32 [ 0, %loop.preheader ], [ %i.last.ph, %loop.peel.loopexit ]
; CHECK-NEXT:    %left.peel = sub nsw i32 %n, %i.last
; CHECK-NEXT:    %others.peel = icmp sgt i32 %left.peel, 1
; CHECK-NEXT:    %v.peel = select i1 %others.peel, i32 44, i32 10
; CHECK-NEXT:    store i32 %v.peel, ptr %p, align 4
; CHECK-NEXT:    br label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %loop.peel, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @last(i32 %n, ptr %p) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = sub nsw i32 %n, %i
  %others = icmp sgt i32 %left, 1
  %v = select i1 %others, i32 44, i32 10
  store i32 %v, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
; CHECK:       !0 = distinct !{!0, !1}
; CHECK-NEXT:  !1 = !{!"llvm.loop.peeled.count", i32 1}
; CHECK-NEXT:  !2 = distinct !{!2, !3}
; CHECK-NEXT:  !3 = !{!"llvm.loop.peeled.count", i32 2}
; CHECK-NEXT:  !4 = distinct !{!4, !1}
