; A number that is copied byte by byte stays in one piece.
; RUN: opt -S -O2 -verify-each %s | FileCheck %s

; CHECK-LABEL: define i64 @bits(
; CHECK-NOT:     {{lshr|alloca|br }}
; CHECK:         bitcast double %x to i64
; CHECK-NOT:     {{lshr|br }}
; CHECK:         ret i64

target triple = "x86_64-unknown-linux-gnu"

define i64 @bits(double %x) {
entry:
  %from = alloca double
  %to = alloca i64
  store double %x, ptr %from
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i8, ptr %from, i64 %i
  %q = getelementptr inbounds i8, ptr %to, i64 %i
  %byte = load i8, ptr %p
  store i8 %byte, ptr %q
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  %y = load i64, ptr %to
  ret i64 %y
}
