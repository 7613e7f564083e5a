; RUN: opt -S -passes=loop-deletion -verify-each -verify-semantics -pass-remarks=loop-deletion -pass-remarks-missed=loop-deletion %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t

declare void @use(i8)
declare void @spin() nounwind memory(none)

; REMARK: deleted a loop that has no effect
; CHECK-LABEL: @idle(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %twice = add i8 %n, %n
; CHECK-NOT:     load
; CHECK:         ret i8
define i8 @idle(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = load i8, ptr %a
  %twice = add i8 %n, %n
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %twice
}

; REMARK: not deleted: it may run for ever
; CHECK-LABEL: @may_not_end(
; CHECK:         br i1 %more, label %loop
define void @may_not_end(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @must_progress(
; CHECK-NOT:     load
; CHECK:         ret void
define void @must_progress(ptr %flag) mustprogress {
entry:
  br label %loop
loop:
  %more = load i1, ptr %flag
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @waits(
; CHECK:         br i1 %more, label %loop
define void @waits(ptr %flag) mustprogress {
entry:
  br label %loop
loop:
  %x = load atomic i8, ptr %flag monotonic, align 1
  %more = icmp eq i8 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @call_may_not_return(
; CHECK:         call void @spin()
define void @call_may_not_return(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @spin()
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: removed the back edge of a loop that never repeats
; CHECK-LABEL: @one_trip(
; CHECK:         call void @use(i8 0)
; CHECK-NOT:     label %loop
; CHECK:         ret void
define void @one_trip(ptr %p) {
entry:
  br label %loop
loop:
  %state = phi i8 [ 0, %entry ], [ %read, %loop ]
  call void @use(i8 %state)
  %read = load i8, ptr %p
  %more = icmp ne i8 %state, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: deleted a loop that is never entered
; CHECK-LABEL: @never_entered(
; CHECK-NOT:     call
; CHECK:         ret void
define void @never_entered(ptr %flag) {
entry:
  br i1 false, label %loop, label %done
loop:
  call void @use(i8 1)
  %more = load i1, ptr %flag
  br i1 %more, label %loop, label %done
done:
  ret void
}
