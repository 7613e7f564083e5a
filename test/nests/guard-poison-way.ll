; RUN: printf 'function rows\nnest i\nunroll j 2\n' >steps
; RUN: opt -passes=nest-opt -schedule=steps -verify-each -pass-remarks=nest %s -o new.bc 2>&1 | FileCheck %s
; RUN: opt -run new.bc
; RUN: opt -S new.bc | FileCheck %s --check-prefix=GUARD

; The old nest leaves on a null pointer before it comes to the condition that is poison. No choice for that may
; lead the guard to the load.
; CHECK: unroll j 2
; GUARD: freeze i1 %wanted
target triple = "x86_64-unknown-linux-gnu"

define void @rows(ptr noalias %a, ptr %size.at, i1 %wanted) {
entry:
  %is.null = icmp eq ptr %size.at, null
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %is.null, label %exit, label %checked
checked:
  br i1 %wanted, label %sized, label %latch
sized:
  %size = load i64, ptr %size.at
  br label %inner
inner:
  %j = phi i64 [ 0, %sized ], [ %j.next, %inner ]
  %to = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j
  store i32 0, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %size
  br i1 %j.more, label %inner, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 8
  br i1 %i.more, label %outer, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @rows(ptr null, ptr null, i1 poison)
  ret i32 0
}
