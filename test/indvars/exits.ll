; RUN: opt -S -passes=indvars -verify-each -verify-semantics -pass-remarks=indvars -pass-remarks-missed=indvars %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t
; RUN: opt -S -passes=indvars -replexitval=never %s | FileCheck --check-prefix=NEVER %s
; RUN: opt -S -passes=indvars -replexitval=always -verify-semantics %s | FileCheck --check-prefix=ALWAYS %s

declare void @use(i8)

; REMARK: is computed without the loop
; CHECK-LABEL: @handed_on(
; CHECK-NOT:     %sum =
; CHECK:         [[SUM:%.*]] = mul i8 %n, 3
; CHECK-NEXT:    ret i8 [[SUM]]
; NEVER-LABEL: @handed_on(
; NEVER:         %sum = phi
define i8 @handed_on(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %loop ]
  %sum.next = add i8 %sum, 3
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %sum.next
}

; REMARK: is not computed after the loop: that costs {{[0-9]+}}, and the budget is 4
; CHECK-LABEL: @costly(
; CHECK-NOT:     udiv
; ALWAYS-LABEL: @costly(
; ALWAYS:        udiv
define i8 @costly(i8 %start, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add nuw i8 %i, 7
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %next
}

; REMARK: only the first trip can leave here
; CHECK-LABEL: @moves_away(
; CHECK:         %exitcond = icmp sgt i8 %start, %low
; CHECK:       loop:
define void @moves_away(i8 %start, i8 %low, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %latch ]
  %above = icmp sgt i8 %i, %low
  br i1 %above, label %latch, label %done
latch:
  call void @use(i8 %i)
  %next = add nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK:       loop:
; CHECK:         icmp sgt i8 %i, %low
define void @may_wrap(i8 %start, i8 %low, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %latch ]
  %above = icmp sgt i8 %i, %low
  br i1 %above, label %latch, label %done
latch:
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: whether the loop leaves here is known ahead of it
; CHECK-LABEL: @only_reads(
; CHECK:         %exitcond = icmp
; CHECK:       loop:
; CHECK:         br i1 %exitcond, label %latch, label %failed
define i8 @only_reads(ptr %a, i8 %len, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %latch ]
  %inside = icmp ult i8 %i, %len
  br i1 %inside, label %latch, label %failed
latch:
  %p = getelementptr i8, ptr %a, i8 %i
  %x = load i8, ptr %p
  %sum.next = add i8 %sum, %x
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
failed:
  ret i8 -1
done:
  ret i8 %sum.next
}
