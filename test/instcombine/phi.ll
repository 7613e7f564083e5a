; RUN: opt -S -passes=instcombine -verify-each -verify-semantics %s | FileCheck %s

declare void @use(i8)

; CHECK-LABEL: @one_ahead(
; CHECK:         %i = phi i8 [ 1, %entry ], [ %ahead, %loop ]
; CHECK-NEXT:    %ahead = add nsw i8 %i, 1
define void @one_ahead(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %ahead, %loop ]
  %ahead = phi i8 [ 2, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add nsw i8 %ahead, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @twin_of_a_maximum(
; CHECK:         phi i8
; CHECK-NEXT:    load
; CHECK:         @llvm.smax.i8
define i8 @twin_of_a_maximum(ptr %p) {
entry:
  br label %loop
loop:
  %most = phi i8 [ %next, %loop ], [ 0, %entry ]
  %twin = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = load volatile i8, ptr %p
  %less = icmp slt i8 %twin, %x
  %next = select i1 %less, i8 %x, i8 %most
  br i1 %less, label %loop, label %done
done:
  ret i8 %next
}

; The nearer phi may be poison where the other is not.
; CHECK-LABEL: @nearer_overflows(
; CHECK-COUNT-2: phi i8
define void @nearer_overflows(i8 %x, i1 %c) {
entry:
  %a = add nsw i8 %x, 1
  %b = add i8 %x, 3
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %near = phi i8 [ %a, %entry ], [ 5, %then ]
  %far = phi i8 [ %b, %entry ], [ 7, %then ]
  call void @use(i8 %near)
  call void @use(i8 %far)
  ret void
}

; CHECK-LABEL: @both_overflow(
; CHECK:         %far = add nuw nsw i8 %near, 2
define void @both_overflow(i8 %x, i8 %y, i1 %c) {
entry:
  %a = add nuw nsw i8 %x, 1
  %b = add nuw nsw i8 %x, 3
  %d = add nuw nsw i8 %y, 2
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %near = phi i8 [ %a, %entry ], [ %y, %then ]
  %far = phi i8 [ %b, %entry ], [ %d, %then ]
  call void @use(i8 %near)
  call void @use(i8 %far)
  ret void
}

; The entries for the edges of one switch stay equal, although they are more than a rule looks at.
; CHECK-LABEL: @decided_on_many_edges(
; CHECK:        phi i8 [ %s, %then ], [ %s, %then ]
; CHECK-NOT:    %a
; CHECK:        ret i8 %p
define i8 @decided_on_many_edges(i1 %c, i8 %a, i8 %b, i8 %k) {
  %s = select i1 %c, i8 %a, i8 %b
  br i1 %c, label %then, label %out
then:
  switch i8 %k, label %out [
    i8 0, label %join
    i8 1, label %join
    i8 2, label %join
    i8 3, label %join
    i8 4, label %join
    i8 5, label %join
    i8 6, label %join
    i8 7, label %join
    i8 8, label %join
    i8 9, label %join
    i8 10, label %join
    i8 11, label %join
    i8 12, label %join
    i8 13, label %join
    i8 14, label %join
    i8 15, label %join
    i8 16, label %join
    i8 17, label %join
    i8 18, label %join
    i8 19, label %join
    i8 20, label %join
    i8 21, label %join
    i8 22, label %join
    i8 23, label %join
    i8 24, label %join
    i8 25, label %join
    i8 26, label %join
    i8 27, label %join
    i8 28, label %join
    i8 29, label %join
    i8 30, label %join
    i8 31, label %join
    i8 32, label %join
  ]
join:
  %p = phi i8 [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ],
    [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ],
    [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ],
    [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ],
    [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ %s, %then ], [ 0, %out ]
  ret i8 %p
out:
  br label %join
}

; CHECK-LABEL: @decided_on_two_edges(
; CHECK:        phi i8 [ %a, %then ], [ %a, %then ], [ 0, %out ]
define i8 @decided_on_two_edges(i1 %c, i8 %a, i8 %b, i8 %k) {
  %s = select i1 %c, i8 %a, i8 %b
  br i1 %c, label %then, label %out
then:
  switch i8 %k, label %out [ i8 0, label %join
                             i8 1, label %join ]
join:
  %p = phi i8 [ %s, %then ], [ %s, %then ], [ 0, %out ]
  ret i8 %p
out:
  br label %join
}
