; RUN: opt -S -passes=gvn -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @branch(
; CHECK:       same:
; CHECK-NEXT:    ret i32 6
; CHECK:       other:
; CHECK-NEXT:    ret i32 %x
define i32 @branch(i32 %x, i1 %d) {
  %c = icmp eq i32 %x, 5
  %both = and i1 %c, %d
  br i1 %both, label %same, label %other
same:
  %y = add i32 %x, 1
  ret i32 %y
other:
  ret i32 %x
}

; CHECK-LABEL: @cases(
; CHECK:       one:
; CHECK-NEXT:    ret i32 1
; CHECK:       shared:
; CHECK-NEXT:    ret i32 %x
define i32 @cases(i32 %x) {
  switch i32 %x, label %shared [ i32 1, label %one
                                 i32 2, label %shared ]
one:
  ret i32 %x
shared:
  ret i32 %x
}

; Equal pointers may belong to different objects.
; CHECK-LABEL: @pointers(
; CHECK:         store i8 0, ptr %q
define void @pointers(ptr %p, ptr %q) {
  %c = icmp eq ptr %q, %p
  br i1 %c, label %same, label %other
same:
  store i8 0, ptr %q
  ret void
other:
  ret void
}

; -0.0 equals 0.0.
; CHECK-LABEL: @numbers(
; CHECK:       zero:
; CHECK-NEXT:    ret double %x
; CHECK:       two:
; CHECK-NEXT:    ret double 2.0
define double @numbers(double %x) {
  %is0 = fcmp oeq double %x, 0.0
  br i1 %is0, label %zero, label %next
zero:
  ret double %x
next:
  %not2 = fcmp une double %x, 2.0
  br i1 %not2, label %zero, label %two
two:
  ret double %x
}
