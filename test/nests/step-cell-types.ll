; RUN: printf 'function last\nunroll i 2\n' >steps
; RUN: opt -S -passes=nest-opt -schedule=steps -verify-each %s | FileCheck %s

; The one store that stands for several does not claim the type of just one of them.
; CHECK-NOT: !tbaa
; CHECK: store i64 {{%[0-9]+}}, ptr %cell, align 8{{$}}
; CHECK: nest.old:
define void @last(ptr noalias %cell, ptr noalias %flags, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i64 %i, ptr %cell, align 8, !tbaa !3
  %at = getelementptr inbounds i8, ptr %flags, i64 %i
  %flag = load i8, ptr %at
  %is.set = icmp ne i8 %flag, 0
  br i1 %is.set, label %again, label %latch
again:
  store i64 %n, ptr %cell, align 8, !tbaa !4
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{!"types"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"long long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
