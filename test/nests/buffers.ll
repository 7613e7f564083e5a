; RUN: printf 'function copy_twice\nexpand i\n' >steps
; RUN: opt -S -passes=nest-opt -schedule=steps -verify-each %s | FileCheck %s

; A buffer is aligned as its accesses say.
; CHECK: %nest.buffer = alloca [4 x <32 x float>], align 128
; CHECK: store <32 x float> {{%.*}}, ptr {{%.*}}, align 128
define void @copy_twice(ptr noalias %a, ptr noalias %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds <32 x float>, ptr %a, i64 %i
  %x = load <32 x float>, ptr %at, align 4
  store <32 x float> zeroinitializer, ptr %at, align 4
  store <32 x float> %x, ptr %last, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
