; What only the exits use is computed there.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -verify-semantics -passes=licm %s | FileCheck %s

; CHECK-LABEL: @shared_exit(
; CHECK:       loop:
; CHECK-NEXT:    %i = phi
; CHECK-NEXT:    %found = icmp
; CHECK:       exit.split.loop.exit:
; CHECK-NEXT:    %i.lcssa = phi i32 [ %i, %loop ]
; CHECK-NEXT:    %square.le = mul i32 %i.lcssa, %i.lcssa
; CHECK-NEXT:    %cube.le = mul i32 %square.le, %i.lcssa
define i32 @shared_exit(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %square = mul i32 %i, %i
  %cube = mul i32 %square, %i
  %found = icmp eq i32 %i, %x
  br i1 %found, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [ %cube, %loop ], [ -1, %latch ]
  ret i32 %r
}

; CHECK-LABEL: @loads(
; CHECK:       loop:
; CHECK:         %before = load i32, ptr %p
; CHECK:       exit:
; CHECK:         %after.le = load i32, ptr %p
define i32 @loads(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = load i32, ptr %p
  %slot = getelementptr i32, ptr %q, i32 %i
  store i32 %i, ptr %slot
  %after = load i32, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %r = sub i32 %after, %before
  ret i32 %r
}

; A catchswitch block can hold no code.
; CHECK-LABEL: @funclet(
; CHECK:       loop:
; CHECK:         %square = mul
declare void @step(i32)
declare i32 @__CxxFrameHandler3(...)
define void @funclet() personality ptr @__CxxFrameHandler3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %square = mul i32 %i, %i
  invoke void @step(i32 %i) to label %latch unwind label %dispatch
latch:
  %next = add i32 %i, 1
  br label %loop
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @step(i32 %square) [ "funclet"(token %pad) ]
  catchret from %pad to label %exit
exit:
  ret void
}
