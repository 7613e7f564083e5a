; No rule changes a floating-point result, unless a flag allows it.
; RUN: opt -S -passes='instcombine' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @plus_negated(
; CHECK-NEXT:   %r = fsub float %x, %y
; CHECK-NEXT:   ret float %r
define float @plus_negated(float %x, float %y) {
  %a = fneg float %y
  %r = fadd float %x, %a
  ret float %r
}

; CHECK-LABEL: @from_zero(
; CHECK-NEXT:   %r = fsub float 0.000000e+00, %x
; CHECK-NEXT:   ret float %r
define float @from_zero(float %x) {
  %r = fsub float 0.0, %x
  ret float %r
}

; CHECK-LABEL: @from_minus_zero(
; CHECK-NEXT:   %r = fneg float %x
; CHECK-NEXT:   ret float %r
define float @from_minus_zero(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

; CHECK-LABEL: @half(
; CHECK-NEXT:   %r = fmul float %x, 5.000000e-01
; CHECK-NEXT:   ret float %r
define float @half(float %x) {
  %r = fdiv float %x, 2.0
  ret float %r
}

; CHECK-LABEL: @third(
; CHECK-NEXT:   %r = fdiv float %x, 3.000000e+00
; CHECK-NEXT:   ret float %r
define float @third(float %x) {
  %r = fdiv float %x, 3.0
  ret float %r
}

; CHECK-LABEL: @promoted(
; CHECK-NEXT:   %r = fmul float %x, 7.500000e-01
; CHECK-NEXT:   ret float %r
define float @promoted(float %x) {
  %a = fpext float %x to double
  %b = fmul double %a, 0.75
  %r = fptrunc double %b to float
  ret float %r
}

; CHECK-LABEL: @needs_double(
; CHECK-NEXT:   %a = fpext float %x to double
; CHECK-NEXT:   %b = fmul double %a, 1.000000e-01
; CHECK-NEXT:   %r = fptrunc double %b to float
; CHECK-NEXT:   ret float %r
define float @needs_double(float %x) {
  %a = fpext float %x to double
  %b = fmul double %a, 0.1
  %r = fptrunc double %b to float
  ret float %r
}

; CHECK-LABEL: @compared(
; CHECK-NEXT:   %r = fcmp ogt float %x, 1.000000e+00
; CHECK-NEXT:   ret i1 %r
define i1 @compared(float %x) {
  %a = fpext float %x to double
  %r = fcmp olt double 1.0, %a
  ret i1 %r
}

; CHECK-LABEL: @times_one(
; CHECK-NEXT:   %r = fadd float %x, %y
; CHECK-NEXT:   ret float %r
define float @times_one(float %x, float %y) {
  %r = call float @llvm.fmuladd.f32(float 1.0, float %x, float %y)
  ret float %r
}
