; A loop that is over the threshold is unrolled all the same if most of it folds away.
; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes=loop-unroll-full -unroll-threshold=20 2>&1 | FileCheck %s
; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes=loop-unroll-full -unroll-threshold=20 -unroll-max-iteration-count-to-analyze=0 2>&1 | FileCheck %s --check-prefix=OFF
; CHECK: completely unrolled loop with 8 iterations
; OFF: not unrolled completely: 8 trips would have size 42, and the threshold is 20

define void @squares(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = mul i32 %i, %i
  %b = xor i32 %a, 5
  %c = add i32 %b, %i
  store volatile i32 %c, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
