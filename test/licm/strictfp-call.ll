; A strictfp call depends on the rounding mode, yet it is hoisted over a change of that mode
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
; CHECK: call i32 @fesetround
; CHECK: call double @rint
declare i32 @fesetround(i32) nounwind willreturn
declare double @rint(double) nounwind willreturn memory(none)

define void @f(double %x, ptr %out) strictfp {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mode = shl i32 %i, 10
  %ok = call i32 @fesetround(i32 %mode) strictfp
  %r = call double @rint(double %x) nobuiltin strictfp
  %at = getelementptr double, ptr %out, i32 %i
  store double %r, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
