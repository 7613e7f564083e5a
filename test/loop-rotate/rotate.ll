; The guard is folded where it can be, invariants are hoisted, and weights and metadata follow the tests.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-rotate %s | FileCheck %s

declare void @use(i32)

define i32 @guarded(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = mul i32 %n, 3
  %go = icmp slt i32 %i, %limit
  br i1 %go, label %body, label %done, !prof !0
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %test, !llvm.loop !1
done:
  ret i32 %i
}

define void @always_entered() {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, 100
  br i1 %go, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

define void @latch_only_steps(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  call void @use(i32 %i)
  %go = icmp slt i32 %i, %n
  br i1 %go, label %step, label %done
step:
  %next = add i32 %i, 1
  br label %body
done:
  ret void
}

define void @scope_in_header(ptr %p, ptr %q) {
entry:
  br label %test
test:
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %go = load i1, ptr %p, !alias.scope !3
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %q, !noalias !3
  br label %test
done:
  ret void
}

!0 = !{!"branch_weights", i32 1000, i32 10}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
