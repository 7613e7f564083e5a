; Where several results are allowed, the fold gives the one that the machine computes.
; RUN: opt -S -passes=instsimplify -mtriple=x86_64-unknown-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,X86
; RUN: opt -S -passes=instsimplify -mtriple=aarch64-unknown-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,ARM

; CHECK-LABEL: @overflow(
; CHECK-NEXT:    ret i32 -2060798007
define i32 @overflow() {
  %r = mul nsw i32 47267, 47267
  ret i32 %r
}

; CHECK-LABEL: @long_shift(
; CHECK-NEXT:    ret i32 3
define i32 @long_shift() {
  %r = lshr i32 6, 33
  ret i32 %r
}

; CHECK-LABEL: @rotation_by_zero(
; CHECK-NEXT:    ret i32 %x
define i32 @rotation_by_zero(i32 %x) {
  %r = lshr i32 %x, 32
  ret i32 %r
}

; CHECK-LABEL: @too_large(
; X86-NEXT:      ret i32 -2147483648
; ARM-NEXT:      ret i32 2147483647
define i32 @too_large() {
  %r = fptosi double 1.0e10 to i32
  ret i32 %r
}

; CHECK-LABEL: @negative(
; X86-NEXT:      ret i32 -2
; ARM-NEXT:      ret i32 0
define i32 @negative() {
  %r = fptoui double -2.0 to i32
  ret i32 %r
}

; CHECK-LABEL: @no_bits(
; CHECK-NEXT:    ret i32 32
define i32 @no_bits() {
  %r = call i32 @llvm.ctlz.i32(i32 0, i1 true)
  ret i32 %r
}

; CHECK-LABEL: @widened_nan(
; CHECK-NEXT:    ret double 0xFFFFFFFFE0000000
define double @widened_nan() {
  %r = fpext float 0xFFFFFFFFE0000000 to double
  ret double %r
}

; CHECK-LABEL: @passed_nan(
; CHECK-NEXT:    ret double 0xFFF8000000000005
define double @passed_nan() {
  %r = fadd double 1.0, 0xFFF0000000000005
  ret double %r
}

; CHECK-LABEL: @new_nan(
; X86-NEXT:      ret double 0xFFF8000000000000
; ARM-NEXT:      ret double 0x7FF8000000000000
define double @new_nan() {
  %r = fdiv double 0.0, 0.0
  ret double %r
}

; CHECK-LABEL: @contracted(
; X86-NEXT:      ret double 0.000000e+00
; ARM-NEXT:      ret double 0x3C90000000000000
define double @contracted() {
  %r = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)
  ret double %r
}
