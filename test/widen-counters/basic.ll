; RUN: opt -S -passes=widen-counters -verify-each -verify-semantics %s | FileCheck %s

target datalayout = "n8:16:32:64"

declare void @use(i64)

; CHECK:       target datalayout = "n8:16:32:64"
; CHECK:       declare void @use(i64)
; CHECK-LABEL: define i8 @strided(i8 %start, i8 %n, i8 %offset) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = sext i8 %offset to i64
; CHECK-NEXT:    %1 = sext i8 %start to i64
; CHECK-NEXT:    %2 = sext i8 %n to i64
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %i = phi i64 [ %1, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %twice = mul nsw i64 %i, 2
; CHECK-NEXT:    %at = sub nsw i64 %0, %twice
; CHECK-NEXT:    call void @use(i64 %at)
; CHECK-NEXT:    %next = add nsw i64 %i, 1
; CHECK-NEXT:    %3 = trunc nsw i64 %next to i8
; CHECK-NEXT:    %more = icmp ult i64 %next, %2
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret i8 %3
; CHECK-NEXT:  }
define i8 @strided(i8 %start, i8 %n, i8 %offset) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %twice = mul nsw i8 %i, 2
  %at = sub nsw i8 %offset, %twice
  %index = sext i8 %at to i64
  call void @use(i64 %index)
  %next = add nsw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %next
}

; CHECK-LABEL: define void @may_wrap(i8 %start, i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %i = phi i8 [ %start, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %index = sext i8 %i to i64
; CHECK-NEXT:    call void @use(i64 %index)
; CHECK-NEXT:    %next = add i8 %i, 1
; CHECK-NEXT:    %more = icmp ne i8 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @may_wrap(i8 %start, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %index = sext i8 %i to i64
  call void @use(i64 %index)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @unsigned(
; CHECK:         %i = phi i64
; CHECK-NEXT:    call void @use(i64 %i)
; CHECK-NEXT:    %next = add nuw nsw i64 %i, 1
define void @unsigned(i8 %start, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  call void @use(i64 %index)
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
