; The branch on the invariant flag is not reached on every run, so the flag may be
; poison or undef. The test hoisted out of the loop must use a frozen flag.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-mssa(simple-loop-unswitch<nontrivial>)' -unswitch-threshold=1000 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: %clang -O2 -w %t.ll -o %t.exe
; RUN: %t.exe | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK: = freeze i1
; OUT: 50
; OUT-NEXT: 50

@rare = global i64 1000

define internal void @tally(i1 %flag) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %when = load volatile i64, ptr @rare
  %now = icmp eq i64 %i, %when
  br i1 %now, label %decide, label %latch
decide:
  br i1 %flag, label %yes, label %no
yes:
  call void @show(i64 -1)
  br label %latch
no:
  store volatile i64 0, ptr @rare
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 50
  br i1 %again, label %loop, label %exit
exit:
  call void @show(i64 %next)
  ret void
}

define i32 @main() {
  call void @tally(i1 undef)
  call void @tally(i1 poison)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
