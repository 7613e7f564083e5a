; RUN: opt -S -passes=instcombine -verify-each %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare double @log(double)
declare float @expf(float)
declare x86_fp80 @logl(x86_fp80)
declare void @use(...)

; CHECK-LABEL: @cannot_fail(
; CHECK:         call double @llvm.log.f64(double 2.0
; CHECK:         call float @llvm.exp.f32(float 3.0
; CHECK:         call x86_fp80 @llvm.log.f80(x86_fp80 %range)
define void @cannot_fail() {
  %a = call double @log(double 2.0)
  %b = call float @expf(float 3.0)
  %most = uitofp i64 4294967295 to x86_fp80
  %range = fadd x86_fp80 %most, 0xK3FFF8000000000000000
  %c = call x86_fp80 @logl(x86_fp80 %range)
  call void (...) @use(double %a, float %b, x86_fp80 %c)
  ret void
}

; CHECK-LABEL: @sets_errno(
; CHECK:         call double @log(double 0.0
; CHECK:         call float @expf(float 1.0
; CHECK:         call x86_fp80 @logl(x86_fp80 %none)
; CHECK:         call x86_fp80 @logl(x86_fp80 0xKC000
define void @sets_errno() {
  %a = call double @log(double 0.0)
  %b = call float @expf(float 100.0)
  %two = uitofp i64 2 to x86_fp80
  %none = fsub x86_fp80 %two, 0xK40008000000000000000
  %c = call x86_fp80 @logl(x86_fp80 %none)
  %d = call x86_fp80 @logl(x86_fp80 0xKC0008000000000000000)
  call void (...) @use(double %a, float %b, x86_fp80 %c, x86_fp80 %d)
  ret void
}
