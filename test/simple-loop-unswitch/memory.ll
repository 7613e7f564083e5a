; A test on memory moves if one of its sides leaves that memory alone, and the load is sure to run.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='simple-loop-unswitch<nontrivial>' %s | FileCheck %s

declare void @clobber()
declare void @may_exit() memory(none)

define void @one_side_clobbers(ptr %flag, ptr noalias %out) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %flag
  %set = icmp ne i32 %v, 0
  br i1 %set, label %slow, label %latch
slow:
  call void @clobber()
  br label %latch
latch:
  store i32 1, ptr %out
  br label %loop
}

define void @both_sides_clobber(ptr %flag, ptr %out) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %flag
  %set = icmp ne i32 %v, 0
  br i1 %set, label %slow, label %latch
slow:
  call void @clobber()
  br label %latch
latch:
  store i32 1, ptr %out
  br label %loop
}

define void @load_may_not_run(ptr %flag) {
entry:
  br label %loop
loop:
  call void @may_exit()
  %set = load i1, ptr %flag
  br i1 %set, label %slow, label %latch
slow:
  call void @clobber()
  br label %latch
latch:
  br label %loop
}
