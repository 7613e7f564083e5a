; RUN: opt -S -passes=sccp -verify-each -verify-semantics -pass-remarks=sccp %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t

; REMARK: removed the edges of a branch that are never taken

declare void @use(i32)

; The flag only changes in a block that only runs once it has changed.
; CHECK-LABEL: define i32 @optimistic(
; CHECK-NOT:     changed:
; CHECK:         ret i32 1
define i32 @optimistic(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %flag = phi i32 [ 1, %entry ], [ %kept, %latch ]
  %same = icmp eq i32 %flag, 1
  br i1 %same, label %latch, label %changed
changed:
  br label %latch
latch:
  %kept = phi i32 [ %flag, %loop ], [ 2, %changed ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %kept
}

; CHECK-LABEL: define i32 @cases(
; CHECK:         switch i32 %bit, label %entry.never [
; CHECK-NEXT:      i32 0, label %done
; CHECK-NEXT:      i32 1, label %one
; CHECK-NEXT:    ], !prof ![[WEIGHTS:[0-9]+]]
; CHECK:         phi i32 [ 5, %entry ], [ 7, %one ]
define i32 @cases(i32 %x) {
entry:
  %bit = and i32 %x, 1
  switch i32 %bit, label %done [
    i32 0, label %done
    i32 2, label %done
    i32 1, label %one
  ], !prof !0
one:
  br label %done
done:
  %r = phi i32 [ 5, %entry ], [ 5, %entry ], [ 5, %entry ], [ 7, %one ]
  ret i32 %r
}

; Undef may be taken for one constant, but not for a range: the sum could wrap.
; CHECK-LABEL: define i32 @undefined(
; CHECK:         call void @use(i32 3)
; CHECK-NEXT:    %sum = add i32 %many, 1
define i32 @undefined(i1 %c, i32 %x) {
entry:
  %low = and i32 %x, 7
  br i1 %c, label %set, label %done
set:
  br label %done
done:
  %one = phi i32 [ undef, %entry ], [ 3, %set ]
  %many = phi i32 [ undef, %entry ], [ %low, %set ]
  call void @use(i32 %one)
  %sum = add i32 %many, 1
  ret i32 0
}

; A range holds unless the value is poison, which freeze turns into anything.
; CHECK-LABEL: define i1 @frozen(
; CHECK:         ret i1 %small
define i1 @frozen(i32 %x) {
  %low = and i32 %x, 7
  %any = freeze i32 %low
  %small = icmp ult i32 %any, 8
  ret i1 %small
}

; CHECK-LABEL: define i1 @counter_wraps(
; CHECK:         ret i1 %negative
define i1 @counter_wraps(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  %negative = icmp slt i8 %i, 0
  ret i1 %negative
}

; CHECK-LABEL: define i32 @computed_goto(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %b
define i32 @computed_goto() {
entry:
  %to = select i1 false, ptr blockaddress(@computed_goto, %a), ptr blockaddress(@computed_goto, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}

; CHECK: ![[WEIGHTS]] = !{!"branch_weights", i32 1, i32 2, i32 4}
!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
