; RUN: opt -S -passes=nest-opt -verify-each -verify-semantics %s | FileCheck %s

; An infinity makes one trip's choice poison, and a later trip that chooses overwrites that.
target triple = "x86_64-unknown-linux-gnu"

; CHECK: [[DIFFERS:%.*]] = fcmp ninf une <4 x float>
; CHECK: freeze <4 x i1> [[DIFFERS]]
define i32 @any_differs(ptr %v, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %found = phi i32 [ 2, %entry ], [ %now, %loop ]
  %at = getelementptr inbounds float, ptr %v, i64 %i
  %x = load float, ptr %at
  %differs = fcmp ninf une float %x, 3.0
  %now = select i1 %differs, i32 1, i32 %found
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %now
}
