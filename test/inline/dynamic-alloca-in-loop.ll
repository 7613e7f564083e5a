; Stack that a callee takes at run time is given back at each of its returns. Once
; it is inlined into a loop, the stack must still not grow from trip to trip.
; REQUIRES: llvm
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-NOT: call i64 @scratch(
; OUT: 0

@size = global i64 512

define i64 @touch(ptr %p) noinline {
  store volatile i8 1, ptr %p
  %where = ptrtoint ptr %p to i64
  ret i64 %where
}

define internal i64 @scratch(i64 %n, i1 %more) alwaysinline {
entry:
  %sized = alloca i8, i64 %n
  %a = call i64 @touch(ptr %sized)
  br i1 %more, label %late, label %early
early:
  ret i64 %a
late:
  %fixed = alloca [512 x i8]
  %b = call i64 @touch(ptr %fixed)
  ret i64 %a
}

define i32 @main() {
entry:
  %anchor = alloca i8
  %top = call i64 @touch(ptr %anchor)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %n = load volatile i64, ptr @size
  %odd = trunc i64 %i to i1
  %at = call i64 @scratch(i64 %n, i1 %odd)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 2000
  br i1 %again, label %loop, label %exit
exit:
  %drift = sub i64 %top, %at
  %pages = sdiv i64 %drift, 65536
  call void @show(i64 %pages)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
