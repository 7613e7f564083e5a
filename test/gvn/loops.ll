; RUN: opt -S -passes=gvn -verify-each -verify-semantics %s | FileCheck %s
; RUN: opt -S -passes='gvn<no-loop-carried>' -verify-each %s | FileCheck %s --check-prefix=KEPT

; a[i+1] = a[i] + 1: each trip loads what the last one stored.
; CHECK-LABEL: @recurrence(
; CHECK:         %v.pre = load i32
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:       exit:
; KEPT-LABEL:  @recurrence(
; KEPT:        loop:
; KEPT:          %v = load
define void @recurrence(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %from
  %w = add i32 %v, 1
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %next
  store i32 %w, ptr %to
  %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The last trip's a[i] is not this trip's.
; CHECK-LABEL: @address_changes(
; CHECK:       loop:
; CHECK:         %v = load
define void @address_changes(ptr %a) {
entry:
  store i32 5, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %w = add i32 %v, 1
  store i32 %w, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @result_of_a_loop(
; CHECK:         ret i32 %next
; KEPT-LABEL:  @result_of_a_loop(
; KEPT:          %v = load
define i32 @result_of_a_loop(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr %p
  %more = icmp ult i32 %next, 7
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %p
  ret i32 %v
}
