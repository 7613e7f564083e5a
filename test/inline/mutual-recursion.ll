; Inlining must stop on a cycle of calls, also one that only shows when a function
; pointer argument becomes a constant. The result stays right and small.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: not FileCheck %s --input-file=%t.ll --check-prefix=HUGE
; RUN: opt -S -verify-each -passes=inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: not FileCheck %s --input-file=%t.ll --check-prefix=HUGE
; HUGE-COUNT-500: = call {{.*}}i64
; OUT: 89
; OUT-NEXT: 55

define internal i64 @ping(i64 %n) alwaysinline {
entry:
  %small = icmp slt i64 %n, 2
  br i1 %small, label %stop, label %go
stop:
  ret i64 1
go:
  %less = sub i64 %n, 1
  %r = call i64 @pong(i64 %less)
  ret i64 %r
}

define internal i64 @pong(i64 %n) alwaysinline {
  %less = sub i64 %n, 1
  %a = call i64 @ping(i64 %n)
  %b = call i64 @ping(i64 %less)
  %r = add i64 %a, %b
  ret i64 %r
}

define internal i64 @knot(ptr %self, i64 %n) alwaysinline {
entry:
  %done = icmp eq i64 %n, 0
  br i1 %done, label %stop, label %go
stop:
  ret i64 0
go:
  %less = sub i64 %n, 1
  %rest = call i64 %self(ptr %self, i64 %less)
  %r = add i64 %rest, %n
  ret i64 %r
}

@depth = global i64 10

define i32 @main() {
  %n = load volatile i64, ptr @depth
  %a = call i64 @ping(i64 %n)
  call void @show(i64 %a)
  %b = call i64 @knot(ptr @knot, i64 %n)
  call void @show(i64 %b)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
