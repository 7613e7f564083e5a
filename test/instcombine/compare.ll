; Compares are strict, have the constant on the right, and look through what keeps the order.
; RUN: opt -S -passes='instcombine' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @strict(
; CHECK-NEXT:   %r = icmp slt i8 %x, 6
; CHECK-NEXT:   ret i1 %r
define i1 @strict(i8 %x) {
  %r = icmp sge i8 5, %x
  ret i1 %r
}

; CHECK-LABEL: @single(
; CHECK-NEXT:   %r = icmp ne i8 %x, 0
; CHECK-NEXT:   ret i1 %r
define i1 @single(i8 %x) {
  %r = icmp ugt i8 %x, 0
  ret i1 %r
}

; CHECK-LABEL: @sign(
; CHECK-NEXT:   %r = icmp slt i8 %x, 0
; CHECK-NEXT:   ret i1 %r
define i1 @sign(i8 %x) {
  %r = icmp ugt i8 %x, 127
  ret i1 %r
}

; CHECK-LABEL: @offset_equal(
; CHECK-NEXT:   %r = icmp eq i8 %x, 7
; CHECK-NEXT:   ret i1 %r
define i1 @offset_equal(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp eq i8 %a, 10
  ret i1 %r
}

; CHECK-LABEL: @offset_ordered(
; CHECK-NEXT:   %r = icmp slt i8 %x, 7
; CHECK-NEXT:   ret i1 %r
define i1 @offset_ordered(i8 %x) {
  %a = add nsw i8 %x, 3
  %r = icmp slt i8 %a, 10
  ret i1 %r
}

; CHECK-LABEL: @offset_unsigned(
; CHECK-NEXT:   %r = icmp ugt i8 %x, 7
; CHECK-NEXT:   ret i1 %r
define i1 @offset_unsigned(i8 %x) {
  %a = add nuw i8 %x, 3
  %r = icmp ugt i8 %a, 10
  ret i1 %r
}

; CHECK-LABEL: @offset_wraps(
; CHECK-NEXT:   %a = add i8 %x, 3
; CHECK-NEXT:   %r = icmp slt i8 %a, 10
; CHECK-NEXT:   ret i1 %r
define i1 @offset_wraps(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp slt i8 %a, 10
  ret i1 %r
}

; CHECK-LABEL: @extended(
; CHECK-NEXT:   %r = icmp ult i4 %x, -6
; CHECK-NEXT:   ret i1 %r
define i1 @extended(i4 %x) {
  %a = zext i4 %x to i8
  %r = icmp slt i8 %a, 10
  ret i1 %r
}

; CHECK-LABEL: @sign_extended(
; CHECK-NEXT:   %r = icmp ult i4 %x, -3
; CHECK-NEXT:   ret i1 %r
define i1 @sign_extended(i4 %x) {
  %a = sext i4 %x to i8
  %r = icmp ult i8 %a, -3
  ret i1 %r
}

; CHECK-LABEL: @both_extended(
; CHECK-NEXT:   %r = icmp ult i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @both_extended(i4 %x, i4 %y) {
  %a = zext i4 %x to i8
  %b = zext i4 %y to i8
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @both_offset(
; CHECK-NEXT:   %r = icmp slt i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @both_offset(i4 %x, i4 %y, i4 %z) {
  %a = add nsw i4 %x, %z
  %b = add nsw i4 %y, %z
  %r = icmp slt i4 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @both_shifted(
; CHECK-NEXT:   %r = icmp ult i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @both_shifted(i4 %x, i4 %y) {
  %a = shl nsw i4 %x, 1
  %b = shl nsw i4 %y, 1
  %r = icmp ult i4 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @both_exact(
; CHECK-NEXT:   %r = icmp ult i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @both_exact(i4 %x, i4 %y) {
  %a = ashr exact i4 %x, 1
  %b = ashr exact i4 %y, 1
  %r = icmp ult i4 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @with_term(
; CHECK-NEXT:   %r = icmp sgt i4 %y, 0
; CHECK-NEXT:   ret i1 %r
define i1 @with_term(i4 %x, i4 %y) {
  %a = add nsw i4 %x, %y
  %r = icmp sgt i4 %a, %x
  ret i1 %r
}

; CHECK-LABEL: @with_minuend(
; CHECK-NEXT:   %r = icmp sgt i4 %y, 0
; CHECK-NEXT:   ret i1 %r
define i1 @with_minuend(i4 %x, i4 %y) {
  %a = sub nsw i4 %x, %y
  %r = icmp sgt i4 %x, %a
  ret i1 %r
}

; CHECK-LABEL: @with_minimum(
; CHECK-NEXT:   %r = icmp uge i4 %y, %x
; CHECK-NEXT:   ret i1 %r
define i1 @with_minimum(i4 %x, i4 %y) {
  %a = call i4 @llvm.umin.i4(i4 %x, i4 %y)
  %r = icmp eq i4 %a, %x
  ret i1 %r
}

; CHECK-LABEL: @multiple(
; CHECK-NEXT:   %r = icmp slt i8 %x, 4
; CHECK-NEXT:   ret i1 %r
define i1 @multiple(i8 %x) {
  %a = mul nsw i8 %x, 3
  %r = icmp slt i8 %a, 12
  ret i1 %r
}

; CHECK-LABEL: @unsigned_multiple(
; CHECK-NEXT:   %r = icmp ugt i8 %x, 3
; CHECK-NEXT:   ret i1 %r
define i1 @unsigned_multiple(i8 %x) {
  %a = shl nuw i8 %x, 2
  %r = icmp ugt i8 %a, 12
  ret i1 %r
}

; CHECK-LABEL: @quotient(
; CHECK-NEXT:   %r = icmp ugt i8 %x, 39
; CHECK-NEXT:   ret i1 %r
define i1 @quotient(i8 %x) {
  %a = udiv i8 %x, 10
  %r = icmp ugt i8 %a, 3
  ret i1 %r
}

; CHECK-LABEL: @quotient_zero(
; CHECK-NEXT:   %r = icmp ult i8 %x, 8
; CHECK-NEXT:   ret i1 %r
define i1 @quotient_zero(i8 %x) {
  %a = lshr i8 %x, 3
  %r = icmp eq i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @exact_quotient(
; CHECK-NEXT:   %r = icmp ult i8 %x, 20
; CHECK-NEXT:   ret i1 %r
define i1 @exact_quotient(i8 %x) {
  %a = ashr exact i8 %x, 2
  %r = icmp ult i8 %a, 5
  ret i1 %r
}

; CHECK-LABEL: @difference(
; CHECK-NEXT:   %r = icmp sge i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @difference(i4 %x, i4 %y) {
  %a = sub nsw i4 %x, %y
  %r = icmp sgt i4 %a, -1
  ret i1 %r
}

; CHECK-LABEL: @one_bit(
; CHECK-NEXT:   %a = and i8 %x, 8
; CHECK-NEXT:   %r = icmp ne i8 %a, 0
; CHECK-NEXT:   ret i1 %r
define i1 @one_bit(i8 %x) {
  %a = and i8 %x, 8
  %r = icmp eq i8 %a, 8
  ret i1 %r
}

; CHECK-LABEL: @even(
; CHECK-NEXT:   %1 = and i8 %x, 1
; CHECK-NEXT:   %r = icmp eq i8 %1, 0
; CHECK-NEXT:   ret i1 %r
define i1 @even(i8 %x) {
  %a = srem i8 %x, 2
  %r = icmp eq i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @extent(
; CHECK-NEXT:   %r = icmp sgt i8 %n, 0
; CHECK-NEXT:   ret i1 %r
define i1 @extent(i8 %n) {
  %a = call i8 @llvm.smax.i8(i8 %n, i8 0)
  %r = icmp sgt i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @three_way(
; CHECK-NEXT:   %r = icmp sle i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @three_way(i4 %x, i4 %y) {
  %a = call i8 @llvm.scmp.i8.i4(i4 %x, i4 %y)
  %r = icmp slt i8 %a, 1
  ret i1 %r
}

; CHECK-LABEL: @digit(
; CHECK-NEXT:   %1 = add i8 %x, -48
; CHECK-NEXT:   %r = icmp ult i8 %1, 10
; CHECK-NEXT:   ret i1 %r
define i1 @digit(i8 %x) {
  %a = icmp sge i8 %x, 48
  %b = icmp sle i8 %x, 57
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; CHECK-LABEL: @outside(
; CHECK-NEXT:   %1 = add i8 %x, -21
; CHECK-NEXT:   %r = icmp ult i8 %1, -11
; CHECK-NEXT:   ret i1 %r
define i1 @outside(i8 %x) {
  %a = icmp ult i8 %x, 10
  %b = icmp ugt i8 %x, 20
  %r = or i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @apart(
; CHECK-NEXT:   %a = icmp eq i8 %x, 10
; CHECK-NEXT:   %b = icmp eq i8 %x, 20
; CHECK-NEXT:   %r = or i1 %a, %b
; CHECK-NEXT:   ret i1 %r
define i1 @apart(i8 %x) {
  %a = icmp eq i8 %x, 10
  %b = icmp eq i8 %x, 20
  %r = or i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @same_operands(
; CHECK-NEXT:   %r = icmp sle i4 %x, %y
; CHECK-NEXT:   ret i1 %r
define i1 @same_operands(i4 %x, i4 %y) {
  %a = icmp slt i4 %x, %y
  %b = icmp eq i4 %y, %x
  %r = or i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @in_bounds(
; CHECK-NEXT:   %n = lshr i4 %m, 1
; CHECK-NEXT:   %r = icmp ult i4 %i, %n
; CHECK-NEXT:   ret i1 %r
define i1 @in_bounds(i4 %i, i4 %m) {
  %n = lshr i4 %m, 1
  %a = icmp sge i4 %i, 0
  %b = icmp slt i4 %i, %n
  %r = and i1 %a, %b
  ret i1 %r
}

; The bound may be poison where the index is negative.
; CHECK-LABEL: @in_bounds_lazily(
; CHECK-NEXT:   %n = lshr exact i4 %m, 1
; CHECK-NEXT:   %a = icmp sgt i4 %i, -1
; CHECK-NEXT:   %b = icmp slt i4 %i, %n
; CHECK-NEXT:   %r = select i1 %a, i1 %b, i1 false
; CHECK-NEXT:   ret i1 %r
define i1 @in_bounds_lazily(i4 %i, i4 %m) {
  %n = lshr exact i4 %m, 1
  %a = icmp sge i4 %i, 0
  %b = icmp slt i4 %i, %n
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; CHECK-LABEL: @negated(
; CHECK-NEXT:   %1 = icmp sgt i4 %x, 2
; CHECK-NEXT:   %2 = icmp ne i4 %y, 2
; CHECK-NEXT:   %r = select i1 %1, i1 true, i1 %2
; CHECK-NEXT:   ret i1 %r
define i1 @negated(i4 %x, i4 %y) {
  %a = icmp slt i4 %x, 3
  %b = icmp eq i4 %y, 2
  %c = select i1 %a, i1 %b, i1 false
  %r = xor i1 %c, true
  ret i1 %r
}

; The test that ends a loop stays on the stepped counter.
; CHECK-LABEL: @latch(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK:      loop:
; CHECK-NEXT:   %i = phi i8 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:   %next = add nsw i8 %i, 1
; CHECK-NEXT:   %more = icmp slt i8 %next, 9
; CHECK-NEXT:   br i1 %more, label %loop, label %done
; CHECK:      done:
; CHECK-NEXT:   ret i8 %i
define i8 @latch() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 1
  %more = icmp slt i8 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}

; CHECK-LABEL: @checked_difference(
; CHECK-NEXT:   %1 = icmp ult i4 %x, %y
; CHECK-NEXT:   ret i1 %1
define i1 @checked_difference(i4 %x, i4 %y) {
  %p = call { i4, i1 } @llvm.usub.with.overflow.i4(i4 %x, i4 %y)
  %r = extractvalue { i4, i1 } %p, 1
  ret i1 %r
}

; CHECK-LABEL: @checked_step(
; CHECK-NEXT:   %1 = icmp ugt i8 %x, -4
; CHECK-NEXT:   %2 = add i8 %x, 3
; CHECK-NEXT:   %3 = insertvalue { i8, i1 } poison, i8 %2, 0
; CHECK-NEXT:   %r = insertvalue { i8, i1 } %3, i1 %1, 1
; CHECK-NEXT:   ret { i8, i1 } %r
define { i8, i1 } @checked_step(i8 %x) {
  %r = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 3)
  ret { i8, i1 } %r
}

; CHECK-LABEL: @checked_size(
; CHECK-NEXT:   %1 = icmp ugt i8 %x, 63
; CHECK-NEXT:   %2 = shl i8 %x, 2
; CHECK-NEXT:   %3 = insertvalue { i8, i1 } poison, i8 %2, 0
; CHECK-NEXT:   %r = insertvalue { i8, i1 } %3, i1 %1, 1
; CHECK-NEXT:   ret { i8, i1 } %r
define { i8, i1 } @checked_size(i8 %x) {
  %r = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 4)
  ret { i8, i1 } %r
}

; CHECK-LABEL: @checked_in_range(
; CHECK-NEXT:   %a = ashr i8 %x, 3
; CHECK-NEXT:   %1 = mul nsw i8 %a, 7
; CHECK-NEXT:   %2 = insertvalue { i8, i1 } poison, i8 %1, 0
; CHECK-NEXT:   %r = insertvalue { i8, i1 } %2, i1 false, 1
; CHECK-NEXT:   ret { i8, i1 } %r
define { i8, i1 } @checked_in_range(i8 %x) {
  %a = ashr i8 %x, 3
  %r = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %a, i8 7)
  ret { i8, i1 } %r
}
