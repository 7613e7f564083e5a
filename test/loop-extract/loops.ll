; Outer loops move out, with their exits and results; a second run descends one level.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-extract %s | FileCheck %s
; RUN: opt -S -passes='loop-extract<single>' %s | FileCheck %s --check-prefix=ONE
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-extract,loop-extract %s | FileCheck %s --check-prefix=TWICE
; RUN: opt -run -passes=loop-extract,loop-extract %s | FileCheck %s --check-prefix=OUT

; CHECK: %targetBlock = call i1 @main.outer(
; CHECK-NOT: mul
; CHECK: call i32 @main.count(
; ONE: call i1 @main.outer(
; ONE-NOT: @main.count
; TWICE-NOT: @main.count.count
; TWICE: define internal i32 @main.outer.inner(
; OUT: 128 3 130

@format = constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %start = phi i32 [ 1, %entry ], [ %twice, %latch ]
  br label %inner
inner:
  %v = phi i32 [ %start, %outer ], [ %twice, %inner ]
  %twice = mul i32 %v, 2
  %low = icmp ult i32 %twice, 16
  br i1 %low, label %inner, label %check
check:
  %found = icmp ugt i32 %twice, 100
  br i1 %found, label %count, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 50
  br i1 %more, label %outer, label %fail
count:
  %n = phi i32 [ %twice, %check ], [ %n.next, %count ]
  %n.next = add i32 %n, 1
  %again = icmp ult i32 %n.next, 130
  br i1 %again, label %count, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %twice, i32 %i, i32 %n.next)
  ret i32 0
fail:
  ret i32 1
}
