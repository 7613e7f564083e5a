; Sixteen independent invariant conditions would give 65536 loops. The size budget
; covers all copies together: the pass ends quickly and makes fewer than 512 loops.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-mssa(simple-loop-unswitch<nontrivial>)' -unswitch-threshold=400 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: not FileCheck %s --input-file=%t.ll --check-prefix=HUGE
; HUGE-COUNT-512: call void @show(i64 -1)
; OUT: 0
; OUT-NEXT: 7
; OUT-NEXT: 15
; OUT-NEXT: -1
; OUT-NEXT: 0
; OUT-NEXT: 7
; OUT-NEXT: 15
; OUT-NEXT: -1

define void @flags(i1 %f0, i1 %f1, i1 %f2, i1 %f3, i1 %f4, i1 %f5, i1 %f6, i1 %f7, i1 %f8, i1 %f9, i1 %f10, i1 %f11, i1 %f12, i1 %f13, i1 %f14, i1 %f15) {
entry:
  br label %c0
c0:  %first = phi i1 [ true, %entry ], [ false, %latch ]
     br i1 %f0, label %t0, label %c1
t0:  call void @show(i64 0)
     br label %c1
c1:  br i1 %f1, label %t1, label %c2
t1:  call void @show(i64 1)
     br label %c2
c2:  br i1 %f2, label %t2, label %c3
t2:  call void @show(i64 2)
     br label %c3
c3:  br i1 %f3, label %t3, label %c4
t3:  call void @show(i64 3)
     br label %c4
c4:  br i1 %f4, label %t4, label %c5
t4:  call void @show(i64 4)
     br label %c5
c5:  br i1 %f5, label %t5, label %c6
t5:  call void @show(i64 5)
     br label %c6
c6:  br i1 %f6, label %t6, label %c7
t6:  call void @show(i64 6)
     br label %c7
c7:  br i1 %f7, label %t7, label %c8
t7:  call void @show(i64 7)
     br label %c8
c8:  br i1 %f8, label %t8, label %c9
t8:  call void @show(i64 8)
     br label %c9
c9:  br i1 %f9, label %t9, label %c10
t9:  call void @show(i64 9)
     br label %c10
c10: br i1 %f10, label %t10, label %c11
t10: call void @show(i64 10)
     br label %c11
c11: br i1 %f11, label %t11, label %c12
t11: call void @show(i64 11)
     br label %c12
c12: br i1 %f12, label %t12, label %c13
t12: call void @show(i64 12)
     br label %c13
c13: br i1 %f13, label %t13, label %c14
t13: call void @show(i64 13)
     br label %c14
c14: br i1 %f14, label %t14, label %c15
t14: call void @show(i64 14)
     br label %c15
c15: br i1 %f15, label %t15, label %latch
t15: call void @show(i64 15)
     br label %latch
latch:
  call void @show(i64 -1)
  br i1 %first, label %c0, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @flags(i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
