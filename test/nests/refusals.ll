; Steps that look harmless, and are not.
target triple = "x86_64-unknown-linux-gnu"

; The arms store to one address, but the second reaches into the next row.
; RUN: printf 'function two_rows\ninterchange i j\n' >steps
; RUN: not opt -passes=nest-opt -schedule=steps -disable-output %s 2>&1 | FileCheck --check-prefix=ROWS %s
; ROWS: cannot interchange i j: the store to {{.*}} comes before the store to
define void @two_rows(ptr %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %outer.latch ]
  %row = getelementptr inbounds [16 x i64], ptr %a, i64 %i
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner.latch ]
  %at = getelementptr inbounds i64, ptr %row, i64 %j
  %is.near = icmp slt i64 %j, 16
  br i1 %is.near, label %near, label %far
near:
  store i64 1, ptr %at
  br label %inner.latch
far:
  store i64 2, ptr %at
  br label %inner.latch
inner.latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 32
  br i1 %j.done, label %outer.latch, label %inner
outer.latch:
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, 4
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}

; The second loop starts when the first has ended, and needs the last value of %x in all its trips.
; RUN: printf 'function last_value\nfuse i j 8\n' >steps
; RUN: not opt -passes=nest-opt -schedule=steps -disable-output %s 2>&1 | FileCheck --check-prefix=LAST %s
; LAST: cannot fuse i j 8: loop j needs the last value of x
define void @last_value(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  store i32 0, ptr %from
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, 8
  br i1 %i.done, label %between, label %first
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %x, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 8
  br i1 %j.done, label %exit, label %second
exit:
  ret void
}

; RUN: printf 'function prefix\nvectorize i 4\nassume k = 0\n' >steps
; RUN: not opt -passes=nest-opt -schedule=steps -disable-output %s 2>&1 | FileCheck --check-prefix=NOTHING %s
; NOTHING: cannot assume k = 0: the nest would do nothing
define void @prefix(ptr %a, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %is.early = icmp slt i64 %i, %k
  br i1 %is.early, label %clear, label %latch
clear:
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; RUN: printf 'function find_early\nvectorize i 4\nassume k = 0\n' >steps
; RUN: not opt -passes=nest-opt -schedule=steps -disable-output %s 2>&1 | FileCheck --check-prefix=SEARCH %s
; SEARCH: cannot assume k = 0: the search would never succeed
define i64 @find_early(ptr align 4 dereferenceable(400) %a, i64 %k) nofree nosync {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %is.early = icmp slt i64 %i, %k
  br i1 %is.early, label %compare, label %latch
compare:
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  %is.zero = icmp eq i32 %x, 0
  br i1 %is.zero, label %exit, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  %place = phi i64 [ %i, %compare ], [ -1, %latch ]
  ret i64 %place
}
