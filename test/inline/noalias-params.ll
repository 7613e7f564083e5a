; noalias parameters, and scopes inside a callee, hold for one call only. Each
; inlined copy needs fresh scopes (or none), or a later load returns a stale value.
; REQUIRES: llvm, x86_64
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: %clang -O2 -w %t.ll -o %t.exe
; RUN: %t.exe | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-NOT: call void @{{by_attribute|by_scope}}(
; OUT: 27
; OUT-NEXT: 309

@x = global i64 1
@y = global i64 0

define internal void @by_attribute(ptr noalias %from, ptr noalias %to) alwaysinline {
  %v = load i64, ptr %from
  %w = mul i64 %v, 3
  store i64 %w, ptr %to
  ret void
}

define internal void @by_scope(ptr %from, ptr %to) alwaysinline {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i64, ptr %from, !alias.scope !2
  %w = add i64 %v, 100
  store i64 %w, ptr %to, !noalias !2
  ret void
}

define void @bounce(ptr %a, ptr %b, ptr %c, ptr %d) noinline {
  call void @by_attribute(ptr %a, ptr %b)
  call void @by_attribute(ptr %c, ptr %d)
  call void @by_attribute(ptr %a, ptr %b)
  %first = load i64, ptr %b
  call void @show(i64 %first)
  call void @by_scope(ptr %a, ptr %b)
  call void @by_scope(ptr %c, ptr %d)
  call void @by_scope(ptr %a, ptr %b)
  %second = load i64, ptr %b
  call void @show(i64 %second)
  ret void
}

define i32 @main() {
  call void @bounce(ptr @x, ptr @y, ptr @y, ptr @x)
  ret i32 0
}

declare void @llvm.experimental.noalias.scope.decl(metadata)
@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
