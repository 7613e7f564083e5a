; RUN: printf 'function shift\nnest i\nreverse i\n' >steps
; RUN: opt -passes=nest-opt -schedule=steps -verify-each -pass-remarks=nest %s -o new.bc 2>&1 | FileCheck %s
; RUN: opt -run new.bc

; The second bound keeps the offsets small, but the guard measures the arrays by the first, which passes 32 bits.
; CHECK: reverse i
target datalayout = "e-p:32:32-n8:16:32"
target triple = "i686-unknown-linux-gnu"

@cells = global [101 x i32] zeroinitializer

define void @shift(ptr %to, ptr %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %from.at = getelementptr inbounds i32, ptr %from, i32 %i
  %old = load i32, ptr %from.at
  %new = add i32 %old, 1
  %to.at = getelementptr inbounds i32, ptr %to, i32 %i
  store i32 %new, ptr %to.at
  %i.next = add nuw nsw i32 %i, 1
  %below.n = icmp slt i32 %i.next, %n
  %below.100 = icmp slt i32 %i.next, 100
  %more = and i1 %below.n, %below.100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @shift(ptr getelementptr (i32, ptr @cells, i32 1), ptr @cells, i32 2147483647)
  %last = load i32, ptr getelementptr (i32, ptr @cells, i32 100)
  %wrong = icmp ne i32 %last, 100
  %status = zext i1 %wrong to i32
  ret i32 %status
}
