; A guarded division may trap if hoisted: the divisor may be 0, or -1 with the most
; negative dividend. The invariant multiplication that always runs is hoisted.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@accumulate(
; CHECK-NOT: br {{label|i1}}
; CHECK: = mul {{.*}}i64
; OUT: 11
; OUT-NEXT: 2
; OUT-NEXT: 564
; OUT-NEXT: 0
; OUT-NEXT: -9223372036854775808

define void @accumulate(i64 %a, i64 %b, i64 %when) {
entry:
  %nonzero = or i64 %b, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i64 [ 0, %entry ], [ %new, %latch ]
  %product = mul i64 %a, %b
  %now = icmp eq i64 %i, %when
  br i1 %now, label %divide, label %latch
divide:
  %q = udiv i64 %a, %b
  %m = srem i64 %a, %nonzero
  call void @show(i64 %q)
  call void @show(i64 %m)
  br label %latch
latch:
  %new = add i64 %sum, %product
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  call void @show(i64 %new)
  ret void
}

define i32 @main() {
  call void @accumulate(i64 47, i64 4, i64 1)
  call void @accumulate(i64 47, i64 0, i64 9)
  call void @accumulate(i64 -9223372036854775808, i64 -1, i64 9)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
