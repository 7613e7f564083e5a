; The expected outcome gets the weight 2000, and each other one 1.
; RUN: opt -S -passes='lower-expect' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @unlikely(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %c = icmp ne i64 %x, 0
; CHECK-NEXT:   br i1 %c, label %yes, label %no, !prof !0
; CHECK:      yes:
; CHECK-NEXT:   ret i8 1
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @unlikely(i64 %x) {
entry:
  %hint = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %c = icmp ne i64 %hint, 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @choice(
; CHECK-NEXT:   %r = select i1 %c, i8 3, i8 4, !prof !1
; CHECK-NEXT:   ret i8 %r
define i8 @choice(i1 %c) {
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 true)
  %r = select i1 %hint, i8 3, i8 4
  ret i8 %r
}

; CHECK-LABEL: @cases(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i64 %x, label %no [
; CHECK-NEXT:     i64 7, label %yes
; CHECK-NEXT:     i64 8, label %no
; CHECK-NEXT:   ], !prof !2
; CHECK:      yes:
; CHECK-NEXT:   ret i8 1
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @cases(i64 %x) {
entry:
  %hint = call i64 @llvm.expect.i64(i64 %x, i64 7)
  switch i64 %hint, label %no [ i64 7, label %yes i64 8, label %no ]
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @both(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %a, label %second, label %join, !prof !1
; CHECK:      second:
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %and = phi i1 [ false, %entry ], [ %b, %second ]
; CHECK-NEXT:   %wide = zext i1 %and to i64
; CHECK-NEXT:   %c = icmp ne i64 %wide, 0
; CHECK-NEXT:   br i1 %c, label %yes, label %no, !prof !1
; CHECK:      yes:
; CHECK-NEXT:   ret i8 1
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @both(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %join
second:
  br label %join
join:
  %and = phi i1 [ false, %entry ], [ %b, %second ]
  %wide = zext i1 %and to i64
  %hint = call i64 @llvm.expect.i64(i64 %wide, i64 1)
  %c = icmp ne i64 %hint, 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @probable(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %yes, label %no, !prof !3
; CHECK:      yes:
; CHECK-NEXT:   ret i8 1
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @probable(i1 %c) {
entry:
  %hint = call i1 @llvm.expect.with.probability.i1(i1 %c, i1 true, double 0.75)
  br i1 %hint, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @unknown(
; CHECK-NEXT:   ret i1 %c
define i1 @unknown(i1 %c, i1 %d) {
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 %d)
  ret i1 %hint
}

; CHECK-LABEL: @own_operand(
; CHECK:        ret i1 poison
define i1 @own_operand(i1 %c) {
  ret i1 %c
unreached:
  %hint = call i1 @llvm.expect.i1(i1 %hint, i1 true)
  ret i1 %hint
}

; CHECK: !0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
; CHECK: !1 = !{!"branch_weights", !"expected", i32 2000, i32 1}
; CHECK: !2 = !{!"branch_weights", !"expected", i32 1, i32 2000, i32 1}
; CHECK: !3 = !{!"branch_weights", !"expected", i32 1610612736, i32 536870913}
