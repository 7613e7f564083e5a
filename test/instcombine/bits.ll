; Shifts, masks and casts.
; RUN: opt -S -passes='instcombine' -verify-each -verify-semantics %s | FileCheck %s

target datalayout = "e-n8:16:32:64"

; CHECK-LABEL: @two_shifts(
; CHECK-NEXT:   %r = lshr i8 %x, 5
; CHECK-NEXT:   ret i8 %r
define i8 @two_shifts(i8 %x) {
  %a = lshr exact i8 %x, 2
  %r = lshr i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @past_the_sign(
; CHECK-NEXT:   %r = ashr i8 %x, 7
; CHECK-NEXT:   ret i8 %r
define i8 @past_the_sign(i8 %x) {
  %a = ashr i8 %x, 5
  %r = ashr i8 %a, 5
  ret i8 %r
}

; CHECK-LABEL: @there_and_back(
; CHECK-NEXT:   %r = and i8 %x, 31
; CHECK-NEXT:   ret i8 %r
define i8 @there_and_back(i8 %x) {
  %a = shl i8 %x, 3
  %r = lshr i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @lossless(
; CHECK-NEXT:   %r = shl nsw i8 %x, 2
; CHECK-NEXT:   ret i8 %r
define i8 @lossless(i8 %x) {
  %a = shl nsw i8 %x, 3
  %r = ashr i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @lossless_further(
; CHECK-NEXT:   %r = lshr exact i8 %x, 2
; CHECK-NEXT:   ret i8 %r
define i8 @lossless_further(i8 %x) {
  %a = shl nuw i8 %x, 1
  %r = lshr exact i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @by_hand(
; CHECK-NEXT:   %r = sext i4 %x to i8
; CHECK-NEXT:   ret i8 %r
define i8 @by_hand(i4 %x) {
  %w = zext i4 %x to i8
  %a = shl i8 %w, 4
  %r = ashr i8 %a, 4
  ret i8 %r
}

; CHECK-LABEL: @unseen(
; CHECK-NEXT:   %r = and i8 %x, 15
; CHECK-NEXT:   ret i8 %r
define i8 @unseen(i8 %x) {
  %a = or i8 %x, 48
  %b = add i8 %a, 16
  %r = and i8 %b, 15
  ret i8 %r
}

; CHECK-LABEL: @unseen_by_shift(
; CHECK-NEXT:   %r = shl i8 %x, 3
; CHECK-NEXT:   ret i8 %r
define i8 @unseen_by_shift(i8 %x) {
  %a = and i8 %x, 31
  %r = shl nuw i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @masks(
; CHECK-NEXT:   %r = and i8 %x, 12
; CHECK-NEXT:   ret i8 %r
define i8 @masks(i8 %x) {
  %a = and i8 %x, 60
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @masked_sign(
; CHECK-NEXT:   %1 = zext i4 %x to i8
; CHECK-NEXT:   %r = and i8 %1, 7
; CHECK-NEXT:   ret i8 %r
define i8 @masked_sign(i4 %x) {
  %a = sext i4 %x to i8
  %r = and i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @common_mask(
; CHECK-NEXT:   %1 = xor i4 %x, %y
; CHECK-NEXT:   %r = and i4 %1, %m
; CHECK-NEXT:   ret i4 %r
define i4 @common_mask(i4 %x, i4 %y, i4 %m) {
  %a = and i4 %x, %m
  %b = and i4 %m, %y
  %r = xor i4 %a, %b
  ret i4 %r
}

; CHECK-LABEL: @de_morgan(
; CHECK-NEXT:   %1 = or i4 %x, %y
; CHECK-NEXT:   %r = xor i4 %1, -1
; CHECK-NEXT:   ret i4 %r
define i4 @de_morgan(i4 %x, i4 %y) {
  %a = xor i4 %x, -1
  %b = xor i4 %y, -1
  %r = and i4 %a, %b
  ret i4 %r
}

; CHECK-LABEL: @not_offset(
; CHECK-NEXT:   %r = sub i8 -6, %x
; CHECK-NEXT:   ret i8 %r
define i8 @not_offset(i8 %x) {
  %a = add i8 %x, 5
  %r = xor i8 %a, -1
  ret i8 %r
}

; CHECK-LABEL: @unpack(
; CHECK-NEXT:   %r = sub i4 %y, %x
; CHECK-NEXT:   ret i4 %r
define i4 @unpack(i4 %x, i4 %y) {
  %l = zext i4 %x to i8
  %w = zext i4 %y to i8
  %h = shl i8 %w, 4
  %p = or i8 %h, %l
  %s = lshr i8 %p, 4
  %a = trunc i8 %s to i4
  %b = trunc i8 %p to i4
  %r = sub i4 %a, %b
  ret i4 %r
}

; CHECK-LABEL: @unpack_wide(
; CHECK-NEXT:   ret i64 %y
define i64 @unpack_wide(i64 %x, i64 %y) {
  %l = zext i64 %x to i128
  %w = zext i64 %y to i128
  %h = shl i128 %w, 64
  %p = or i128 %h, %l
  %s = lshr i128 %p, 64
  %r = trunc i128 %s to i64
  ret i64 %r
}

; CHECK-LABEL: @repack(
; CHECK-NEXT:   ret i8 %x
define i8 @repack(i8 %x) {
  %s = lshr i8 %x, 4
  %a = trunc i8 %s to i4
  %b = trunc i8 %x to i4
  %l = zext i4 %b to i8
  %w = zext i4 %a to i8
  %h = shl i8 %w, 4
  %r = or i8 %h, %l
  ret i8 %r
}

; CHECK-LABEL: @extensions(
; CHECK-NEXT:   %r = zext i2 %x to i8
; CHECK-NEXT:   ret i8 %r
define i8 @extensions(i2 %x) {
  %a = zext i2 %x to i4
  %r = sext i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @signed_then_unsigned(
; CHECK-NEXT:   %r = zext nneg i2 %x to i8
; CHECK-NEXT:   ret i8 %r
define i8 @signed_then_unsigned(i2 %x) {
  %a = sext i2 %x to i4
  %r = zext nneg i4 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @kept_bits(
; CHECK-NEXT:   %r = sext i8 %x to i16
; CHECK-NEXT:   ret i16 %r
define i16 @kept_bits(i8 %x) {
  %a = trunc nsw i8 %x to i4
  %r = sext i4 %a to i16
  ret i16 %r
}

; CHECK-LABEL: @lost_bits(
; CHECK-NEXT:   %a = trunc i8 %x to i4
; CHECK-NEXT:   %r = zext i4 %a to i16
; CHECK-NEXT:   ret i16 %r
define i16 @lost_bits(i8 %x) {
  %a = trunc i8 %x to i4
  %r = zext i4 %a to i16
  ret i16 %r
}

; CHECK-LABEL: @two_truncations(
; CHECK-NEXT:   %r = trunc i8 %x to i2
; CHECK-NEXT:   ret i2 %r
define i2 @two_truncations(i8 %x) {
  %a = trunc nuw i8 %x to i4
  %r = trunc nsw i4 %a to i2
  ret i2 %r
}

; CHECK-LABEL: @promoted(
; CHECK-NEXT:   %1 = mul i8 %x, 3
; CHECK-NEXT:   %r = add i8 %1, %y
; CHECK-NEXT:   ret i8 %r
define i8 @promoted(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = sext i8 %y to i32
  %p = mul nsw i32 %a, 3
  %s = add nsw i32 %p, %b
  %r = trunc i32 %s to i8
  ret i8 %r
}

; CHECK-LABEL: @average(
; CHECK-NEXT:   %a = zext i8 %x to i32
; CHECK-NEXT:   %b = zext i8 %y to i32
; CHECK-NEXT:   %s = add i32 %a, %b
; CHECK-NEXT:   %h = lshr i32 %s, 1
; CHECK-NEXT:   %r = trunc i32 %h to i8
; CHECK-NEXT:   ret i8 %r
define i8 @average(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %s = add i32 %a, %b
  %h = lshr i32 %s, 1
  %r = trunc i32 %h to i8
  ret i8 %r
}

; CHECK-LABEL: @bools(
; CHECK-NEXT:   %1 = and i1 %p, %q
; CHECK-NEXT:   %2 = xor i1 %1, true
; CHECK-NEXT:   %r = zext i1 %2 to i8
; CHECK-NEXT:   ret i8 %r
define i8 @bools(i1 %p, i1 %q) {
  %a = zext i1 %p to i8
  %b = zext i1 %q to i8
  %c = and i8 %a, %b
  %r = xor i8 %c, 1
  ret i8 %r
}

; CHECK-LABEL: @odd(
; CHECK-NEXT:   %a = and i8 %x, 1
; CHECK-NEXT:   ret i8 %a
define i8 @odd(i8 %x) {
  %a = and i8 %x, 1
  %c = icmp ne i8 %a, 0
  %r = zext i1 %c to i8
  ret i8 %r
}

; CHECK-LABEL: @cases(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i8 %x, label %other [
; CHECK-NEXT:     i8 49, label %one
; CHECK-NEXT:   ]
; CHECK:      one:
; CHECK-NEXT:   ret i8 1
; CHECK:      other:
; CHECK-NEXT:   ret i8 0
define i8 @cases(i8 %x) {
entry:
  %a = add i8 %x, -48
  %w = zext i8 %a to i32
  switch i32 %w, label %other [ i32 1, label %one ]
one:
  ret i8 1
other:
  ret i8 0
}

; CHECK-LABEL: @narrow_update(
; CHECK-NEXT:   [[LOW:%.*]] = trunc i64 %x to i32
; CHECK-NEXT:   [[REST:%.*]] = sub i32 %total, [[LOW]]
; CHECK-NEXT:   ret i32 [[REST]]
define i32 @narrow_update(i32 %total, i64 %x) {
  %wide = sext i32 %total to i64
  %rest = sub nsw i64 %wide, %x
  %r = trunc nsw i64 %rest to i32
  ret i32 %r
}

; Four divides the counter, so adding 3 carries nothing, and adding 5 may.
; CHECK-LABEL: @unrolled_halves(
; CHECK:        [[HALF:%.*]] = lshr i32 %i, 1
; CHECK-NEXT:   [[NEAR:%.*]] = add nuw nsw i32 [[HALF]], 1
; CHECK-NEXT:   %five = add i32 %i, 5
; CHECK-NEXT:   %far = lshr i32 %five, 1
; CHECK-NEXT:   xor i32 {{.*}}[[NEAR]]
define i32 @unrolled_halves(i8 %n) {
entry:
  %limit = zext i8 %n to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %three = add i32 %i, 3
  %near = lshr i32 %three, 1
  %five = add i32 %i, 5
  %far = lshr i32 %five, 1
  %both = xor i32 %near, %far
  %next = add i32 %i, 4
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %both
}
