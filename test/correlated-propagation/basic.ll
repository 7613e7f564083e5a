; RUN: opt -S -passes=correlated-propagation -verify-each -verify-semantics %s | FileCheck %s

declare void @use(i64)
declare void @flag(i1)

; CHECK-LABEL: define void @behind_test(
; CHECK:       then:
; CHECK-NEXT:    %half = udiv i32 %x, 3
; CHECK-NEXT:    %wide = zext nneg i32 %half to i64
; CHECK-NEXT:    %next = add nuw nsw i64 %wide, 1
; CHECK:         call void @flag(i1 true)
; CHECK:       else:
; CHECK-NEXT:    %other = sdiv i32 %x, 3
; CHECK-NEXT:    %signed = sext i32 %other to i64
define void @behind_test(i32 %x) {
  %small = icmp ult i32 %x, 100
  br i1 %small, label %then, label %else
then:
  %half = sdiv i32 %x, 3
  %wide = sext i32 %half to i64
  %next = add i64 %wide, 1
  call void @use(i64 %next)
  %fits = icmp slt i32 %half, 34
  call void @flag(i1 %fits)
  ret void
else:
  %other = sdiv i32 %x, 3
  %signed = sext i32 %other to i64
  call void @use(i64 %signed)
  ret void
}

; The test of the latch bounds the counter, so the bounds check goes.
; CHECK-LABEL: define void @counter(
; CHECK-NOT:     fail
; CHECK:         %next = add nuw nsw i64 %i, 1
define void @counter() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, 64
  br i1 %inside, label %body, label %fail
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 64
  br i1 %more, label %loop, label %done
fail:
  call void @use(i64 -1)
  ret void
done:
  ret void
}

; CHECK-LABEL: define i8 @offset_and_conjunction(
; CHECK:       digit:
; CHECK-NEXT:    ret i8 %c
; CHECK:       other:
; CHECK-NEXT:    %either = and i8 %c, 63
define i8 @offset_and_conjunction(i8 %c, i1 %wanted) {
  %value = add i8 %c, -48
  %is = icmp ult i8 %value, 10
  %both = select i1 %wanted, i1 %is, i1 false
  br i1 %both, label %digit, label %other
digit:
  %masked = and i8 %c, 63
  %least = call i8 @llvm.umin.i8(i8 %masked, i8 57)
  ret i8 %least
other:
  %either = and i8 %c, 63
  ret i8 %either
}

; Two cases share an edge's target, so neither value is known there.
; CHECK-LABEL: define i32 @cases(
; CHECK:       one:
; CHECK-NEXT:    ret i32 1
; CHECK:       shared:
; CHECK-NEXT:    ret i32 %x
define i32 @cases(i32 %x) {
  switch i32 %x, label %shared [
    i32 1, label %one
    i32 2, label %shared
  ]
one:
  ret i32 %x
shared:
  ret i32 %x
}

; An assumption says nothing of what comes before it.
; CHECK-LABEL: define i8 @assumed(
; CHECK:         call void @flag(i1 %small)
; CHECK-NOT:     with.overflow
; CHECK:         add nuw nsw i8 %x, 1
define i8 @assumed(i8 %x) {
  %small = icmp ult i8 %x, 100
  call void @flag(i1 %small)
  call void @llvm.assume(i1 %small)
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 1)
  %sum = extractvalue { i8, i1 } %pair, 0
  ret i8 %sum
}

; CHECK-LABEL: define i64 @divisions(
; CHECK:         udiv i32
; CHECK-NOT:     urem
; CHECK:         select
define i64 @divisions(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %quotient = sdiv i64 %a, %b
  call void @use(i64 %quotient)
  %low = and i64 %a, 15
  %ring = urem i64 %low, 10
  ret i64 %ring
}

; Pointers that compare equal may still belong to different objects.
@table = global [4 x i32] zeroinitializer
; CHECK-LABEL: define ptr @pointers(
; CHECK:       same:
; CHECK-NEXT:    ret ptr %p
; CHECK:       null:
; CHECK-NEXT:    ret ptr null
define ptr @pointers(ptr %p) {
  %is = icmp eq ptr %p, @table
  br i1 %is, label %same, label %next
same:
  ret ptr %p
next:
  %none = icmp eq ptr %p, null
  br i1 %none, label %null, label %same
null:
  ret ptr %p
}
