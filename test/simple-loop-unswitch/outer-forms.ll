; An exit that no version takes changes the loops around, and they must get their forms back.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='simple-loop-unswitch<nontrivial>' %s | FileCheck %s

declare i1 @get()
declare void @use(i1)

; %middle can no longer get back to %outer, so %v reaches it through a phi.
; CHECK-LABEL: @middle_leaves_outer(
; CHECK:       %v.lcssa = phi i1
; CHECK:       call void @use(i1 %v.lcssa)
define void @middle_leaves_outer(i1 %flag) {
entry:
  br label %outer
outer:
  %v = call i1 @get()
  br i1 %v, label %middle, label %outer.latch
middle:
  call void @use(i1 %v)
  br label %inner
inner:
  %again = call i1 @get()
  br i1 %flag, label %retest, label %inner.latch
retest:
  br i1 %flag, label %inner.latch, label %outer.latch
inner.latch:
  br i1 %again, label %inner, label %middle
outer.latch:
  br label %outer
}

; The cycle of %left and %right loses its second entry, and becomes a loop.
; CHECK-LABEL: @cycle_becomes_loop(
; CHECK:       %v.lcssa = phi i1
; CHECK-NEXT:  call void @use(i1 %v.lcssa)
define void @cycle_becomes_loop(i1 %flag) {
entry:
  br label %loop
loop:
  %again = call i1 @get()
  br i1 %flag, label %retest, label %latch
retest:
  br i1 %flag, label %latch, label %right
latch:
  br i1 %again, label %loop, label %left
left:
  br label %right
right:
  %v = call i1 @get()
  br i1 %v, label %left, label %done
done:
  call void @use(i1 %v)
  ret void
}
