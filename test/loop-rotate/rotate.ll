; The guard is folded where it can be, invariants are hoisted, and weights and metadata follow the tests.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-rotate %s | FileCheck %s

declare void @use(i32)

; CHECK:       declare void @use(i32)
; CHECK-LABEL: define i32 @guarded(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %limit = mul i32 %n, 3
; CHECK-NEXT:    %go = icmp slt i32 0, %limit
; CHECK-NEXT:    br i1 %go, label %body.lr.ph, label %done, !prof !0
; CHECK-EMPTY:
; CHECK-NEXT:  body.lr.ph: ; preds = %entry
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %body, %body.lr.ph
; CHECK-NEXT:    %i = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %go1 = icmp slt i32 %next, %limit
; CHECK-NEXT:    br i1 %go1, label %body, label %test.done_crit_edge, !prof !1, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  test.done_crit_edge: ; preds = %body
; CHECK-NEXT:    %i.lcssa.ph = phi i32 [ %next, %body ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %test.done_crit_edge, %entry
; CHECK-NEXT:    %i.lcssa = phi i32 [ %i.lcssa.ph, %test.done_crit_edge ], [ 0, %entry ]
; CHECK-NEXT:    ret i32 %i.lcssa
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @always_entered() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %body, %entry
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %go = icmp slt i32 %next, 100
; CHECK-NEXT:    br i1 %go, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %body
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @latch_only_steps(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %body, %entry
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %go = icmp slt i32 %i, %n
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    br i1 %go, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %body
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @scope_in_header(ptr %p, ptr %q) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata !4)
; CHECK-NEXT:    %go = load i1, ptr %p, align 1, !alias.scope !4
; CHECK-NEXT:    br i1 %go, label %body.lr.ph, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body.lr.ph: ; preds = %entry
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %body, %body.lr.ph
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata !7)
; CHECK-NEXT:    store i32 0, ptr %q, align 4, !noalias !7
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata !9)
; CHECK-NEXT:    %go1 = load i1, ptr %p, align 1, !alias.scope !9
; CHECK-NEXT:    br i1 %go1, label %body, label %test.done_crit_edge
; CHECK-EMPTY:
; CHECK-NEXT:  test.done_crit_edge: ; preds = %body
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %test.done_crit_edge, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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
; CHECK:       ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
; CHECK-NEXT:  declare void @llvm.experimental.noalias.scope.decl(metadata) #0
; CHECK:       attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
; CHECK:       !0 = !{!"branch_weights", i32 1270, i32 10}
; CHECK-NEXT:  !1 = !{!"branch_weights", i32 126730, i32 1270}
; CHECK-NEXT:  !2 = distinct !{!2, !3}
; CHECK-NEXT:  !3 = !{!"llvm.loop.mustprogress"}
; CHECK-NEXT:  !4 = !{!5}
; CHECK-NEXT:  !5 = distinct !{!5, !6}
; CHECK-NEXT:  !6 = distinct !{!6}
; CHECK-NEXT:  !7 = !{!8}
; CHECK-NEXT:  !8 = distinct !{!8, !6}
; CHECK-NEXT:  !9 = !{!10}
; CHECK-NEXT:  !10 = distinct !{!10, !6}
