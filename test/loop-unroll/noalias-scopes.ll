; A scope declared inside the loop holds for one trip only. Each copy needs fresh
; scopes (or none), or later optimisation reuses a load across another trip's store.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: %clang -O2 -w %t.ll -o %t.exe
; RUN: %t.exe | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-COUNT-3: call void @llvm.sideeffect(
; OUT: 27

@x = global i64 1
@y = global i64 0

define void @bounce(ptr %a, ptr %b, ptr %c, ptr %d) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %back = icmp eq i32 %i, 1
  %from = select i1 %back, ptr %c, ptr %a
  %to = select i1 %back, ptr %d, ptr %b
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i64, ptr %from, !alias.scope !2
  %w = mul i64 %v, 3
  store i64 %w, ptr %to, !noalias !2
  call void @llvm.sideeffect()
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 3
  br i1 %again, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}

define i32 @main() {
  call void @bounce(ptr @x, ptr @y, ptr @y, ptr @x)
  %r = load i64, ptr @y
  call void @show(i64 %r)
  ret i32 0
}

declare void @llvm.sideeffect()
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
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.full"}
