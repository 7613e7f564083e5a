; The first call ends the program, so the input never branches on the poison bound.
; A trip count tested ahead of the loop must be frozen, or later optimisation
; is free to delete the call.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-runtime -unroll-count=4 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: %clang -O2 -w %t.ll -o %t.exe
; RUN: %t.exe | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; RUN: FileCheck %s --input-file=%t.ll --check-prefix=FROZEN
; CHECK-COUNT-4: call void @step(
; FROZEN: = freeze i
; OUT: 41

@stop = global i1 true
declare void @exit(i32)

define void @step(i32 %i) noinline {
entry:
  call void @show(i64 41)
  %stop = load volatile i1, ptr @stop
  br i1 %stop, label %quit, label %back
quit:
  call void @exit(i32 0)
  unreachable
back:
  ret void
}

define internal void @repeat(i32 %n) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @step(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @repeat(i32 poison)
  ret i32 1
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
