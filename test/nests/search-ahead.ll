; RUN: printf 'function find\nvectorize i 4\n' >steps
; RUN: opt -run -passes=nest-opt -schedule=steps -verify-each -verify-semantics %s 2>&1 | FileCheck %s --implicit-check-not=warning

; The lanes beyond the one that ends a search may be poison, and nothing may branch on them.
; CHECK: found at 0
target triple = "x86_64-unknown-linux-gnu"

@format = constant [13 x i8] c"found at %d\0A\00"
@weights = constant [16 x i32] [i32 5, i32 2147483647, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0,
                                i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0]
@keys = constant [16 x i32] zeroinitializer

declare i32 @printf(ptr, ...)

define i32 @find(i32 %key) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %weight.at = getelementptr inbounds i32, ptr @weights, i32 %i
  %weight = load i32, ptr %weight.at
  %more = add nsw i32 %weight, 1
  %counts = icmp sgt i32 %more, 3
  br i1 %counts, label %compare, label %latch
compare:
  %key.at = getelementptr inbounds i32, ptr @keys, i32 %i
  %other = load i32, ptr %key.at
  %same = icmp eq i32 %other, %key
  br i1 %same, label %exit, label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, 16
  br i1 %done, label %exit, label %loop
exit:
  %place = phi i32 [ %i, %compare ], [ -1, %latch ]
  ret i32 %place
}

define i32 @main() {
  %place = call i32 @find(i32 0)
  call i32 (ptr, ...) @printf(ptr @format, i32 %place)
  ret i32 0
}
