; va_start refers to the function it stands in, so a callee that uses it must still
; see its own arguments. A variadic callee that ignores the extras can be inlined.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-NOT: call i64 (i64, ...) @ignore_extras(
; OUT: 105
; OUT-NEXT: 200

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define internal i64 @first_extra(i64 %base, ...) alwaysinline {
  %list = alloca [4 x i64], align 16
  call void @llvm.va_start.p0(ptr %list)
  %v = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %r = add i64 %base, %v
  ret i64 %r
}

define internal i64 @ignore_extras(i64 %base, ...) alwaysinline {
  %r = mul i64 %base, 2
  ret i64 %r
}

define void @also_variadic(i64 %base, ...) {
  %a = call i64 (i64, ...) @first_extra(i64 %base, i64 5)
  call void @show(i64 %a)
  %b = call i64 (i64, ...) @ignore_extras(i64 %base, i64 6, double 7.0)
  call void @show(i64 %b)
  ret void
}

define i32 @main() {
  call void (i64, ...) @also_variadic(i64 100, i64 9000)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
