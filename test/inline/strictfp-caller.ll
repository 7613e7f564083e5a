; A strictfp function may hold no plain floating-point arithmetic: an ordinary callee
; is either converted to constrained intrinsics or left as a call. A strictfp callee
; is inlined as it is.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@careful(
; CHECK-NOT: {{= (fadd|fdiv|fcmp|sitofp) |call double @strict_square\(}}
; CHECK: {{^[}]}}

declare double @llvm.experimental.constrained.fmul.f64(double, double, metadata, metadata)

define internal double @ordinary(double %a, i32 %n) alwaysinline {
  %b = sitofp i32 %n to double
  %q = fdiv double %a, %b
  %s = fadd double %q, 1.0
  %less = fcmp olt double %s, %a
  %r = select i1 %less, double %s, double %a
  ret double %r
}

define internal double @strict_square(double %a) alwaysinline strictfp {
  %r = call double @llvm.experimental.constrained.fmul.f64(double %a, double %a, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %r
}

define double @careful(double %a, i32 %n) strictfp {
  %b = call double @ordinary(double %a, i32 %n) strictfp
  %c = call double @strict_square(double %b) strictfp
  ret double %c
}
