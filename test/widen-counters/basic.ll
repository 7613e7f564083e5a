; RUN: opt -S -passes=widen-counters -verify-each -verify-semantics %s | FileCheck %s

target datalayout = "n8:16:32:64"

declare void @use(i64)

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
