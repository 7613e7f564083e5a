; Copies of an inner loop are unrolled in turn, and an exit that folds away may end the outer loop.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='require<domfrontier>,loop-unroll-full' %s | FileCheck %s

declare void @use(i32)

; CHECK:       declare void @use(i32)
; CHECK-LABEL: define void @triangle() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @triangle() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 1, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 %j)
  %j.next = add i32 %j, 1
  %inner.more = icmp ult i32 %j.next, %i
  br i1 %inner.more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: define i32 @leaves_both(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer: ; preds = %entry
; CHECK-NEXT:    %v = load i32, ptr %p, align 4
; CHECK-NEXT:    %sum.1 = add i32 %v, 1
; CHECK-NEXT:    ret i32 %sum.1
; CHECK-NEXT:  }
define i32 @leaves_both(ptr %p) {
entry:
  br label %outer
outer:
  %v = load i32, ptr %p
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %latch ]
  %sum = add i32 %v, %j
  %done = icmp eq i32 %j, 1
  br i1 %done, label %exit, label %latch
latch:
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, 4
  br i1 %more, label %inner, label %outer
exit:
  ret i32 %sum
}

; CHECK-LABEL: define i32 @search(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %found = load i1, ptr %p, align 1
; CHECK-NEXT:    br i1 %found, label %exit, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %entry
; CHECK-NEXT:    %at.1 = getelementptr i8, ptr %p, i32 1
; CHECK-NEXT:    %found.1 = load i1, ptr %at.1, align 1
; CHECK-NEXT:    br i1 %found.1, label %exit, label %latch.1
; CHECK-EMPTY:
; CHECK-NEXT:  latch.1: ; preds = %latch
; CHECK-NEXT:    br label %exit
; CHECK-EMPTY:
; CHECK-NEXT:  exit: ; preds = %latch.1, %latch, %entry
; CHECK-NEXT:    %r = phi i32 [ 0, %entry ], [ 1, %latch ], [ -1, %latch.1 ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @search(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr %p, i32 %i
  %found = load i1, ptr %at
  br i1 %found, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %r
}
