; A copy specialised for constant arguments still gets a private copy of a byval
; argument, and a recursive call with other constants must not be sent to that copy.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='ipsccp<func-spec>' -funcspec-on-address %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define internal i64 @alternate.specialized.1(ptr byval(i64) %state, i64 %n)
; CHECK: call i64 @increment(
; CHECK: call i64 @alternate.specialized.2(
; CHECK-LABEL: define internal i64 @alternate.specialized.2(
; CHECK: call i64 @triple(
; CHECK: call i64 @alternate.specialized.1(
; OUT: 108
; OUT-NEXT: 2570

@small = internal constant i64 3
@large = internal constant i64 50
@depth = global i64 4

define internal i64 @increment(i64 %v) {
  %r = add i64 %v, 1
  ret i64 %r
}

define internal i64 @triple(i64 %v) {
  %r = mul i64 %v, 3
  ret i64 %r
}

define internal i64 @alternate(ptr %f, ptr %g, ptr byval(i64) %state, i64 %n) noinline {
entry:
  %old = load i64, ptr %state
  %new = call i64 %f(i64 %old)
  store i64 %new, ptr %state
  %done = icmp eq i64 %n, 0
  br i1 %done, label %stop, label %go
go:
  %less = sub i64 %n, 1
  %rest = call i64 @alternate(ptr %g, ptr %f, ptr byval(i64) %state, i64 %less)
  br label %stop
stop:
  %below = phi i64 [ 0, %entry ], [ %rest, %go ]
  %mine = load i64, ptr %state
  %r = add i64 %below, %mine
  ret i64 %r
}

define i32 @main() {
  %n = load volatile i64, ptr @depth
  %a = call i64 @alternate(ptr @increment, ptr @triple, ptr byval(i64) @small, i64 %n)
  call void @show(i64 %a)
  %b = call i64 @alternate(ptr @triple, ptr @increment, ptr byval(i64) @large, i64 %n)
  call void @show(i64 %b)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
