; Each version holds what its outcome can reach, folded by what it knows.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unswitch<nontrivial>' %s | FileCheck %s

declare void @use(i32)
declare i1 @more()
declare i32 @personality(...)

define i32 @branch(i1 %flag) {
entry:
  br label %loop
loop:
  br i1 %flag, label %then, label %latch
then:
  call void @use(i32 1)
  br label %latch
latch:
  %wide = zext i1 %flag to i32
  %c = call i1 @more()
  br i1 %c, label %loop, label %done
done:
  ret i32 %wide
}

define void @select(i1 %flag) {
entry:
  br label %loop
loop:
  %x = select i1 %flag, i32 1, i32 2
  call void @use(i32 %x)
  br label %loop
}

define void @switch(i32 %mode) {
entry:
  br label %loop
loop:
  switch i32 %mode, label %latch [ i32 1, label %small
                                   i32 2, label %small ]
small:
  %low = icmp ult i32 %mode, 3
  %wide = zext i1 %low to i32
  call void @use(i32 %wide)
  br label %latch
latch:
  %one = icmp eq i32 %mode, 1
  %x = zext i1 %one to i32
  call void @use(i32 %x)
  br label %loop
}

define void @terms(i1 noundef %flag) {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  %either = or i1 %c, %flag
  br i1 %either, label %then, label %loop
then:
  call void @use(i32 1)
  br label %loop
}

define void @landing_pad(i1 %flag) personality ptr @personality {
entry:
  br label %loop
loop:
  br i1 %flag, label %then, label %latch
then:
  call void @use(i32 1)
  br label %latch
latch:
  invoke void @use(i32 2) to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
