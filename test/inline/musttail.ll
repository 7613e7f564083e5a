; Inlined at a musttail site, a musttail call stays one and keeps its own ret, so
; deep recursion needs no stack. Inlined at an ordinary site, it loses the marker.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll --implicit-check-not='call i64 @step('
; CHECK-LABEL: define {{.*}}@count(
; CHECK-COUNT-2: musttail call i64 @count(
; OUT: 750000

define internal i64 @step(i64 %n, i64 %acc) alwaysinline {
entry:
  %less = sub i64 %n, 1
  %odd = trunc i64 %n to i1
  br i1 %odd, label %add, label %keep
add:
  %more = add i64 %acc, 3
  %a = musttail call i64 @count(i64 %less, i64 %more)
  ret i64 %a
keep:
  %b = musttail call i64 @count(i64 %less, i64 %acc)
  ret i64 %b
}

define i64 @count(i64 %n, i64 %acc) noinline {
entry:
  %done = icmp eq i64 %n, 0
  br i1 %done, label %stop, label %go
stop:
  ret i64 %acc
go:
  %r = musttail call i64 @step(i64 %n, i64 %acc)
  ret i64 %r
}

define i32 @main() {
  %v = call i64 @step(i64 500000, i64 0)
  call void @show(i64 %v)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
