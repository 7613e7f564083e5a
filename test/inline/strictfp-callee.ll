; Constrained intrinsics may only stand in a strictfp function. A strictfp callee
; therefore stays a call in an ordinary caller, even when it is alwaysinline.
; RUN: opt -S -verify-each -passes=inline -inline-threshold=10000 %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; RUN: FileCheck %s --input-file=%t.ll --check-prefix=FORCED
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll --check-prefix=FORCED
; CHECK: call double @exact_sum(
; FORCED: call double @exact_ratio(

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
declare double @llvm.experimental.constrained.fdiv.f64(double, double, metadata, metadata)

define double @exact_sum(double %a, double %b) strictfp {
  %r = call double @llvm.experimental.constrained.fadd.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %r
}

define double @exact_ratio(double %a, double %b) alwaysinline strictfp {
  %r = call double @llvm.experimental.constrained.fdiv.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %r
}

define double @relaxed(double %a, double %b) {
  %s = call double @exact_sum(double %a, double %b)
  %q = call double @exact_ratio(double %s, double %b)
  %r = fmul double %q, %a
  ret double %r
}
