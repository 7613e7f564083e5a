; A store may give memory a new type, so types do not let an access move down past one, nor two stores swap.
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s

; CHECK-LABEL: @each_trip_retypes(
; CHECK:       loop:
; CHECK:         store i32 7, ptr %p
; CHECK:       exit:
; CHECK-NOT:     store i32
define void @each_trip_retypes(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 7, ptr %p, !tbaa !3
  %x = uitofp i32 %i to float
  store float %x, ptr %q, !tbaa !4
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @read_then_retyped(
; CHECK:         load i32
; CHECK:         store float
define i32 @read_then_retyped(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %from, !tbaa !3
  %to = getelementptr float, ptr %q, i32 %i
  store float 1.0, ptr %to, !tbaa !4
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

; The counter's store comes last, so it is the one that stands.
; CHECK-LABEL: @counted_last(
; CHECK:       exit:
; CHECK:         store i32
define void @counted_last(ptr %count, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr float, ptr %q, i32 %i
  store float 1.0, ptr %to, !tbaa !4
  store i32 %i, ptr %count, !tbaa !3
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
