; RUN: printf 'function column_sums\nunroll j 2\nunroll i 2\n' >steps
; RUN: opt -S -passes=nest-opt -schedule=steps -verify-each -verify-semantics %s | FileCheck %s

; The guard goes through tables of rows only where addresses have 64 bits.
; CHECK-NOT: nest.rows
; CHECK:     nest.L1:
target datalayout = "e-m:e-p:32:32-i64:32:64-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define void @column_sums(ptr %rows, ptr %sums) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.latch ]
  %row.at = getelementptr inbounds ptr, ptr %rows, i32 %i
  %row = load ptr, ptr %row.at
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %from = getelementptr inbounds i8, ptr %row, i32 %j
  %to = getelementptr inbounds i8, ptr %sums, i32 %j
  %x = load i8, ptr %from
  %old = load i8, ptr %to
  %new = add i8 %old, %x
  store i8 %new, ptr %to
  %j.next = add nuw nsw i32 %j, 1
  %j.done = icmp eq i32 %j.next, 8
  br i1 %j.done, label %outer.latch, label %inner
outer.latch:
  %i.next = add nuw nsw i32 %i, 1
  %i.done = icmp eq i32 %i.next, 8
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}
