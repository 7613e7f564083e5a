; Llvm.licm.disable forbids code motion in its loop
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
; CHECK: loop:
; CHECK: mul i32 %a, %b
declare i1 @more(i32)

define void @f(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %k = mul i32 %a, %b
  %c = call i1 @more(i32 %k)
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.licm.disable"}
