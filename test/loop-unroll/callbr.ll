; Each copy of an asm goto must jump to the blocks of its own copy of the body,
; on the indirect edges as well as the fallthrough. Not unrolling is also right.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-count=3 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-peel-count=2 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; OUT: result=1 calls=1 digest=0
; OUT-NEXT: result=5 calls=5 digest=2da0f6
; OUT-NEXT: result=700 calls=8 digest=14bde58bb4

target triple = "x86_64-unknown-linux-gnu"

define void @hop(i64 %stop) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  callbr void asm sideeffect "cmpq $0, $1; je ${3:l}; testq $$1, $0; jnz ${2:l}", "r,r,!i,!i,~{flags}"(i64 %i, i64 %stop)
      to label %latch [label %odd, label %exit]
odd:
  %scaled = mul i64 %i, 100
  br label %latch
latch:
  %v = phi i64 [ %i, %loop ], [ %scaled, %odd ]
  call void @mark(i64 %v)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 8
  br i1 %again, label %loop, label %exit
exit:
  %r = phi i64 [ %i, %loop ], [ %v, %latch ]
  call void @report(i64 %r)
  ret void
}

define i32 @main() {
  call void @hop(i64 1)
  call void @hop(i64 5)
  call void @hop(i64 99)
  ret i32 0
}

@calls = global i64 0
@digest = global i64 0
@fmt = private constant [36 x i8] c"result=%lld calls=%lld digest=%llx\0A\00"
declare i32 @printf(ptr, ...)

define void @mark(i64 %v) noinline {
  %c = load i64, ptr @calls
  %n = add i64 %c, 1
  store i64 %n, ptr @calls
  %d = load i64, ptr @digest
  %m = mul i64 %d, 31
  %s = add i64 %m, %v
  store i64 %s, ptr @digest
  ret void
}

define void @report(i64 %r) noinline {
  %c = load i64, ptr @calls
  %d = load i64, ptr @digest
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %r, i64 %c, i64 %d)
  store i64 0, ptr @calls
  store i64 0, ptr @digest
  ret void
}
