; A remark gives the opcode of a value that has no name, as clang leaves most.
; RUN: opt -passes=indvars -pass-remarks=indvars -disable-output %s 2>&1 | FileCheck %s

; CHECK: : add is computed without the loop
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %0 = phi i32 [ 0, %entry ], [ %1, %loop ]
  %1 = add nsw i32 %0, 1
  %2 = icmp slt i32 %1, %n
  br i1 %2, label %loop, label %exit
exit:
  ret i32 %1
}
