; !invariant.load holds only while the memory is dereferenceable, yet the load sinks past its release
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
; CHECK: load i32
; CHECK: call void @free
declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @take() noinline {
  %p = call ptr @malloc(i64 4)
  store i32 42, ptr %p
  ret ptr %p
}

define i1 @more() noinline {
  ret i1 false
}

define i32 @last() {
entry:
  br label %loop
loop:
  %p = call ptr @take()
  %v = load i32, ptr %p, !invariant.load !{}
  call void @free(ptr %p)
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %v
}
