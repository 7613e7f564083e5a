; Whether va_start lies in the outlined part or in the guard, it must still see the
; arguments of the original call.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=partial-inliner -skip-partial-inlining-cost-analysis %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines
; RUN: FileCheck %s --input-file=%t.ll
; CHECK: call void (...) @late.1.slow(i64 50, i64 8)
; CHECK: call void (i1, ...) @early(
; OUT: 42
; OUT-NEXT: 7

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define internal void @late(i1 %quiet, ...) {
entry:
  %list = alloca [4 x i64], align 16
  br i1 %quiet, label %return, label %slow
slow:
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i64
  %b = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %r = sub i64 %a, %b
  call void @show(i64 %r)
  br label %return
return:
  ret void
}

define internal void @early(i1 %quiet, ...) {
entry:
  %list = alloca [4 x i64], align 16
  call void @llvm.va_start.p0(ptr %list)
  br i1 %quiet, label %return, label %slow
slow:
  %a = va_arg ptr %list, i64
  call void @show(i64 %a)
  br label %return
return:
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define void @use(i1 %quiet, ...) noinline {
  call void (i1, ...) @late(i1 %quiet, i64 50, i64 8)
  call void (i1, ...) @early(i1 %quiet, i64 7)
  ret void
}

define i32 @main() {
  call void (i1, ...) @use(i1 true, i64 900, i64 1)
  call void (i1, ...) @use(i1 false, i64 900, i64 1)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
