; RUN: opt -disable-output -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s

@text = constant [6 x i8] c"hello\00"

; CHECK-LABEL: Printing analysis 'Scalar Evolution Analysis' for function 'constant':
; CHECK-NEXT: Classifying expressions for: @constant
; CHECK-NEXT:   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:   -->  {0,+,1}<nuw><nsw><%loop> U: [0,5) S: [0,5) Exits: 4 LoopDispositions: { %loop: Computable }
; CHECK: Determining loop execution counts for: @constant
; CHECK-NEXT: Loop %loop: backedge-taken count is i32 4
; CHECK-NEXT: Loop %loop: constant max backedge-taken count is i32 4
; CHECK-NEXT: Loop %loop: symbolic max backedge-taken count is i32 4
; CHECK-NEXT: Loop %loop: Trip multiple is 5
define void @constant(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 5
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @guarded
; CHECK-NEXT: backedge-taken count is (-1 + %n)
; CHECK-NEXT: constant max backedge-taken count is i32 2147483646
define void @guarded(i32 %n, ptr %p) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @unguarded
; CHECK-NEXT: backedge-taken count is (-1 + (1 smax %n))
define void @unguarded(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @assumed
; CHECK-NEXT: backedge-taken count is (-1 + %n)
; CHECK-NEXT: constant max backedge-taken count is i32 97
; CHECK: Trip multiple is 6
define void @assumed(i32 %n, ptr %p) {
entry:
  %rest = urem i32 %n, 6
  %whole = icmp eq i32 %rest, 0
  %small = icmp ult i32 %n, 99
  %both = and i1 %whole, %small
  call void @llvm.assume(i1 %both)
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @pointers
; CHECK-NEXT: backedge-taken count is ((-12 + (ptrtoint ptr %end to i64) + (-1 * (ptrtoint ptr %begin to i64))) /u 12)
define void @pointers(ptr %begin, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %begin, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds [3 x i32], ptr %p, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: counts for: @several
; CHECK-NEXT: Loop %loop: <multiple exits> Unpredictable backedge-taken count.
; CHECK-NEXT:   exit count for loop: i32 9
; CHECK-NEXT:   exit count for second: (%n umin_seq %m)
; CHECK-NEXT:   exit count for latch: ***COULDNOTCOMPUTE***
; CHECK-NEXT: Loop %loop: constant max backedge-taken count is i32 9
define void @several(i32 %n, i32 %m, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %i, label %second [ i32 30, label %exit  i32 9, label %exit ]
second:
  %a = icmp ult i32 %i, %n
  %b = icmp ult i32 %i, %m
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @length
; CHECK-NEXT: backedge-taken count is i32 5
define void @length() {
entry:
  br label %loop
loop:
  %p = phi ptr [ @text, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 1
  %c = load i8, ptr %p
  %more = icmp ne i8 %c, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @shifts
; CHECK: constant max backedge-taken count is i32 5
define void @shifts(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = lshr i32 %v, 7
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @wide_and_wrapping
; CHECK-NEXT: backedge-taken count is i128 113427455640312821154458202477256070485
define void @wide_and_wrapping() {
entry:
  br label %loop
loop:
  %i = phi i128 [ 1, %entry ], [ %next, %loop ]
  %next = add i128 %i, 3
  %more = icmp ne i128 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: counts for: @meeting
; CHECK-NEXT: backedge-taken count is ((1 + (0 smax %n)) /u 2)
define void @meeting(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ %n, %entry ], [ %j.next, %loop ]
  %i.next = add nsw i32 %i, 1
  %j.next = add nsw i32 %j, -1
  %more = icmp slt i32 %i, %j
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @llvm.assume(i1)
