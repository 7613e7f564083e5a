; RUN: printf 'function ranges\nunroll i 2\nfunction accuracies\nunroll i 2\n' >steps
; RUN: opt -S -passes=nest-opt -schedule=steps -verify-each %s | FileCheck %s

declare i64 @pure(i64) speculatable nounwind willreturn memory(none)

; A call that may be poison does not stand in for one that may not.
; CHECK-LABEL: define void @ranges(
; CHECK: call range(i64 0, 4) i64 @pure(
; CHECK: [[PLAIN:%.*]] = call i64 @pure(
; CHECK: store i64 [[PLAIN]],
; CHECK: nest.old:
define void @ranges(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %in.a = getelementptr inbounds i64, ptr %a, i64 %i
  %in.b = getelementptr inbounds i64, ptr %b, i64 %i
  %small = call range(i64 0, 4) i64 @pure(i64 %i)
  store i64 %small, ptr %in.a
  %any = call i64 @pure(i64 %i)
  store i64 %any, ptr %in.b
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Nor does an inexact quotient for an exact one.
; CHECK-LABEL: define void @accuracies(
; CHECK: fdiv float 1.000000e+00, [[X:%[0-9]+]], !fpmath
; CHECK: [[EXACT:%.*]] = fdiv float 1.000000e+00, [[X]]{{$}}
; CHECK: store float [[EXACT]],
; CHECK: nest.old:
define void @accuracies(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %in.a = getelementptr inbounds float, ptr %a, i64 %i
  %in.b = getelementptr inbounds float, ptr %b, i64 %i
  %x = load float, ptr %in.a
  %rough = fdiv float 1.0, %x, !fpmath !0
  store float %rough, ptr %in.a
  %exact = fdiv float 1.0, %x
  store float %exact, ptr %in.b
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{float 2.5}
