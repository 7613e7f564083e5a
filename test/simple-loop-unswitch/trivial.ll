; Exit tests move out of the loop as long as nothing has happened before them.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=simple-loop-unswitch %s | FileCheck %s

declare void @use(i32)

define i32 @branches(i1 %stop, i1 %go) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 7, %entry ], [ %next, %body ]
  br i1 %stop, label %done, label %second
second:
  br i1 %go, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %loop
done:
  %r = phi i32 [ %i, %loop ], [ 2, %second ]
  ret i32 %r
}

define void @terms(i1 %go, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  %both = select i1 %more, i1 %go, i1 false
  br i1 %both, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

define i32 @cases(i32 %mode) {
entry:
  br label %loop
loop:
  switch i32 %mode, label %other [ i32 0, label %zero
                                   i32 1, label %body ], !prof !0
body:
  call void @use(i32 %mode)
  br label %loop
zero:
  ret i32 0
other:
  ret i32 1
}

define void @after_an_effect(i1 %stop) {
entry:
  br label %loop
loop:
  call void @use(i32 0)
  br i1 %stop, label %done, label %loop
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2, i32 300}
