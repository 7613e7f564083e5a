; Sums, products and quotients keep the flags that still hold, and no others.
; RUN: opt -S -passes='instcombine' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @offsets(
; CHECK-NEXT:   %r = add nuw nsw i8 %x, 7
; CHECK-NEXT:   ret i8 %r
define i8 @offsets(i8 %x) {
  %a = add nuw nsw i8 3, %x
  %r = add nuw nsw i8 %a, 4
  ret i8 %r
}

; CHECK-LABEL: @offsets_wrap(
; CHECK-NEXT:   %r = add i8 %x, -56
; CHECK-NEXT:   ret i8 %r
define i8 @offsets_wrap(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}

; CHECK-LABEL: @sub_constant(
; CHECK-NEXT:   %r = add nsw i8 %x, -5
; CHECK-NEXT:   ret i8 %r
define i8 @sub_constant(i8 %x) {
  %r = sub nsw i8 %x, 5
  ret i8 %r
}

; CHECK-LABEL: @sub_least(
; CHECK-NEXT:   %r = add i8 %x, -128
; CHECK-NEXT:   ret i8 %r
define i8 @sub_least(i8 %x) {
  %r = sub nsw i8 %x, -128
  ret i8 %r
}

; CHECK-LABEL: @sub_unsigned(
; CHECK-NEXT:   %a = lshr i8 %x, 1
; CHECK-NEXT:   %r = add nsw i8 %a, -5
; CHECK-NEXT:   ret i8 %r
define i8 @sub_unsigned(i8 %x) {
  %a = lshr i8 %x, 1
  %r = sub nuw i8 %a, 5
  ret i8 %r
}

; CHECK-LABEL: @from_constant(
; CHECK-NEXT:   %r = sub nsw i8 13, %x
; CHECK-NEXT:   ret i8 %r
define i8 @from_constant(i8 %x) {
  %a = sub nsw i8 9, %x
  %r = add nsw i8 %a, 4
  ret i8 %r
}

; CHECK-LABEL: @minus_offset(
; CHECK-NEXT:   %r = sub nsw i8 6, %x
; CHECK-NEXT:   ret i8 %r
define i8 @minus_offset(i8 %x) {
  %a = add nsw i8 %x, 3
  %r = sub nsw i8 9, %a
  ret i8 %r
}

; CHECK-LABEL: @complement(
; CHECK-NEXT:   %r = sub i8 0, %x
; CHECK-NEXT:   ret i8 %r
define i8 @complement(i8 %x) {
  %a = xor i8 %x, -1
  %r = add i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @plus_negated(
; CHECK-NEXT:   %r = sub nsw i8 %x, %y
; CHECK-NEXT:   ret i8 %r
define i8 @plus_negated(i8 %x, i8 %y) {
  %a = sub nsw i8 0, %y
  %r = add nsw i8 %a, %x
  ret i8 %r
}

; CHECK-LABEL: @minus_negated(
; CHECK-NEXT:   %r = add nsw i8 %x, %y
; CHECK-NEXT:   ret i8 %r
define i8 @minus_negated(i8 %x, i8 %y) {
  %a = sub nsw i8 0, %y
  %r = sub nsw i8 %x, %a
  ret i8 %r
}

; CHECK-LABEL: @negated_difference(
; CHECK-NEXT:   %r = sub nsw i8 %y, %x
; CHECK-NEXT:   ret i8 %r
define i8 @negated_difference(i8 %x, i8 %y) {
  %a = sub nsw i8 %x, %y
  %r = sub nsw i8 0, %a
  ret i8 %r
}

; CHECK-LABEL: @negated_bit(
; CHECK-NEXT:   %r = sext i1 %c to i8
; CHECK-NEXT:   ret i8 %r
define i8 @negated_bit(i1 %c) {
  %a = zext i1 %c to i8
  %r = sub i8 0, %a
  ret i8 %r
}

; CHECK-LABEL: @telescope(
; CHECK-NEXT:   %r = sub i4 %x, %z
; CHECK-NEXT:   ret i4 %r
define i4 @telescope(i4 %x, i4 %y, i4 %z) {
  %a = sub i4 %x, %y
  %b = sub i4 %y, %z
  %r = add i4 %a, %b
  ret i4 %r
}

; CHECK-LABEL: @common_term(
; CHECK-NEXT:   %r = sub nsw i4 %y, %z
; CHECK-NEXT:   ret i4 %r
define i4 @common_term(i4 %x, i4 %y, i4 %z) {
  %a = add nsw i4 %x, %y
  %b = add nsw i4 %z, %x
  %r = sub nsw i4 %a, %b
  ret i4 %r
}

; CHECK-LABEL: @common_subtrahend(
; CHECK-NEXT:   %r = sub nuw i4 %x, %y
; CHECK-NEXT:   ret i4 %r
define i4 @common_subtrahend(i4 %x, i4 %y, i4 %z) {
  %a = sub nuw i4 %x, %z
  %b = sub nuw i4 %y, %z
  %r = sub nuw i4 %a, %b
  ret i4 %r
}

; CHECK-LABEL: @minus_sum(
; CHECK-NEXT:   %r = sub i4 0, %y
; CHECK-NEXT:   ret i4 %r
define i4 @minus_sum(i4 %x, i4 %y) {
  %a = add i4 %x, %y
  %r = sub i4 %x, %a
  ret i4 %r
}

; CHECK-LABEL: @row_length(
; CHECK-NEXT:   ret i4 %m
define i4 @row_length(i4 %i, i4 %m) {
  %n = add i4 %i, 1
  %end = mul i4 %n, %m
  %start = mul i4 %i, %m
  %r = sub i4 %end, %start
  ret i4 %r
}

; CHECK-LABEL: @multiples(
; CHECK-NEXT:   %r = mul nsw i8 %x, 7
; CHECK-NEXT:   ret i8 %r
define i8 @multiples(i8 %x) {
  %a = mul nsw i8 %x, 5
  %b = shl nsw i8 %x, 1
  %r = add nsw i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @constants_meet(
; CHECK-NEXT:   %1 = sub i4 %x, %y
; CHECK-NEXT:   ret i4 %1
define i4 @constants_meet(i4 %x, i4 %y) {
  %a = add i4 %x, 1
  %b = add i4 %y, 2
  %c = sub i4 %a, %b
  %r = add i4 %c, 1
  ret i4 %r
}

; CHECK-LABEL: @constants_across(
; CHECK-NEXT:   %1 = add i4 %x, %y
; CHECK-NEXT:   %r = add i4 %1, 3
; CHECK-NEXT:   ret i4 %r
define i4 @constants_across(i4 %x, i4 %y) {
  %a = add i4 %x, 1
  %b = add i4 %a, %y
  %r = add i4 %b, 2
  ret i4 %r
}

; A narrow index keeps its nsw, and an even sum stays a sum.
; CHECK-LABEL: @index_stays(
; CHECK-NEXT:   %a = add nsw i32 %i, 1
; CHECK-NEXT:   %b = add nsw i32 %j, 2
; CHECK-NEXT:   %c = add nsw i32 %a, %b
; CHECK-NEXT:   %d = shl nsw i32 %c, 1
; CHECK-NEXT:   %r = add nsw i32 %d, 1
; CHECK-NEXT:   ret i32 %r
define i32 @index_stays(i32 %i, i32 %j) {
  %a = add nsw i32 %i, 1
  %b = add nsw i32 %j, 2
  %c = add nsw i32 %a, %b
  %d = mul nsw i32 %c, 2
  %r = add nsw i32 %d, 1
  ret i32 %r
}

; CHECK-LABEL: @factors(
; CHECK-NEXT:   %r = mul nuw nsw i8 %x, 12
; CHECK-NEXT:   ret i8 %r
define i8 @factors(i8 %x) {
  %a = mul nuw nsw i8 %x, 3
  %r = shl nuw nsw i8 %a, 2
  ret i8 %r
}

; CHECK-LABEL: @times_minus_one(
; CHECK-NEXT:   %r = sub nsw i8 0, %x
; CHECK-NEXT:   ret i8 %r
define i8 @times_minus_one(i8 %x) {
  %r = mul nsw i8 %x, -1
  ret i8 %r
}

; CHECK-LABEL: @times_least(
; CHECK-NEXT:   %r = shl i8 %x, 7
; CHECK-NEXT:   ret i8 %r
define i8 @times_least(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}

; CHECK-LABEL: @exact_and_back(
; CHECK-NEXT:   %r = shl i8 %x, 1
; CHECK-NEXT:   ret i8 %r
define i8 @exact_and_back(i8 %x) {
  %a = sdiv exact i8 %x, 3
  %r = mul i8 %a, 6
  ret i8 %r
}

; CHECK-LABEL: @exact_shift_and_back(
; CHECK-NEXT:   %r = ashr exact i8 %x, 2
; CHECK-NEXT:   ret i8 %r
define i8 @exact_shift_and_back(i8 %x) {
  %a = ashr exact i8 %x, 3
  %r = shl i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @quotient_of_multiple(
; CHECK-NEXT:   %r = shl nsw i8 %x, 1
; CHECK-NEXT:   ret i8 %r
define i8 @quotient_of_multiple(i8 %x) {
  %a = mul nsw i8 %x, 6
  %r = sdiv i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @quotient_of_part(
; CHECK-NEXT:   %r = udiv i8 %x, 3
; CHECK-NEXT:   ret i8 %r
define i8 @quotient_of_part(i8 %x) {
  %a = shl nuw i8 %x, 1
  %r = udiv i8 %a, 6
  ret i8 %r
}

; CHECK-LABEL: @shifted_multiple(
; CHECK-NEXT:   %r = mul nuw i8 %x, 3
; CHECK-NEXT:   ret i8 %r
define i8 @shifted_multiple(i8 %x) {
  %a = mul nuw i8 %x, 12
  %r = lshr i8 %a, 2
  ret i8 %r
}

; CHECK-LABEL: @two_quotients(
; CHECK-NEXT:   %r = sdiv i8 %x, 15
; CHECK-NEXT:   ret i8 %r
define i8 @two_quotients(i8 %x) {
  %a = sdiv i8 %x, 3
  %r = sdiv i8 %a, 5
  ret i8 %r
}

; CHECK-LABEL: @whole_chunks(
; CHECK-NEXT:   %r = udiv i8 %x, 3
; CHECK-NEXT:   ret i8 %r
define i8 @whole_chunks(i8 %x) {
  %rest = urem i8 %x, 3
  %a = sub i8 %x, %rest
  %r = udiv i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @exact_power(
; CHECK-NEXT:   %r = ashr exact i8 %x, 2
; CHECK-NEXT:   ret i8 %r
define i8 @exact_power(i8 %x) {
  %r = sdiv exact i8 %x, 4
  ret i8 %r
}

; CHECK-LABEL: @not_negative(
; CHECK-NEXT:   %r = and i8 %x, 7
; CHECK-NEXT:   ret i8 %r
define i8 @not_negative(i8 %x) {
  %a = and i8 %x, 63
  %r = srem i8 %a, 8
  ret i8 %r
}

; CHECK-LABEL: @maybe_negative(
; CHECK-NEXT:   %r = sdiv i8 %x, 8
; CHECK-NEXT:   ret i8 %r
define i8 @maybe_negative(i8 %x) {
  %r = sdiv i8 %x, 8
  ret i8 %r
}

; CHECK-LABEL: @variable_power(
; CHECK-NEXT:   %p = shl i4 1, %n
; CHECK-NEXT:   %q = lshr i4 %x, %n
; CHECK-NEXT:   %1 = add i4 %p, -1
; CHECK-NEXT:   %m = and i4 %x, %1
; CHECK-NEXT:   %r = xor i4 %q, %m
; CHECK-NEXT:   ret i4 %r
define i4 @variable_power(i4 %x, i4 %n) {
  %p = shl i4 1, %n
  %q = udiv i4 %x, %p
  %m = urem i4 %x, %p
  %r = xor i4 %q, %m
  ret i4 %r
}

; CHECK-LABEL: @narrow_division(
; CHECK-NEXT:   %1 = udiv i4 %x, %y
; CHECK-NEXT:   %r = zext i4 %1 to i8
; CHECK-NEXT:   ret i8 %r
define i8 @narrow_division(i4 %x, i4 %y) {
  %a = zext i4 %x to i8
  %b = zext i4 %y to i8
  %r = sdiv i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT:   %r = shl <2 x i8> %x, splat (i8 3)
; CHECK-NEXT:   ret <2 x i8> %r
define <2 x i8> @lanes(<2 x i8> %x) {
  %a = mul <2 x i8> %x, splat (i8 4)
  %r = shl <2 x i8> %a, splat (i8 1)
  ret <2 x i8> %r
}
