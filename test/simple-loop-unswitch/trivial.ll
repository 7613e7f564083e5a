; Exit tests move out of the loop as long as nothing has happened before them.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=simple-loop-unswitch %s | FileCheck %s

declare void @use(i32)

; CHECK:       declare void @use(i32)
; CHECK-LABEL: define i32 @branches(i1 %stop, i1 %go) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %stop, label %done.split, label %entry.split
; CHECK-EMPTY:
; CHECK-NEXT:  entry.split: ; preds = %entry
; CHECK-NEXT:    br i1 %go, label %entry.split1, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  entry.split1: ; preds = %entry.split
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %body, %entry.split1
; CHECK-NEXT:    %i = phi i32 [ 7, %entry.split1 ], [ %next, %body ]
; CHECK-NEXT:    br label %second
; CHECK-EMPTY:
; CHECK-NEXT:  second: ; preds = %loop
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %second
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %entry.split
; CHECK-NEXT:    %r = phi i32 [ 2, %entry.split ]
; CHECK-NEXT:    br label %done.split
; CHECK-EMPTY:
; CHECK-NEXT:  done.split: ; preds = %done, %entry
; CHECK-NEXT:    %r.us-phi = phi i32 [ %r, %done ], [ 7, %entry ]
; CHECK-NEXT:    ret i32 %r.us-phi
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @terms(i1 %go, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %go.fr = freeze i1 %go
; CHECK-NEXT:    br i1 %go.fr, label %entry.split, label %done.split
; CHECK-EMPTY:
; CHECK-NEXT:  entry.split: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %body, %entry.split
; CHECK-NEXT:    %i = phi i32 [ 0, %entry.split ], [ %next, %body ]
; CHECK-NEXT:    %more = icmp slt i32 %i, %n
; CHECK-NEXT:    br i1 %more, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %loop
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    br label %done.split
; CHECK-EMPTY:
; CHECK-NEXT:  done.split: ; preds = %done, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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

; CHECK-LABEL: define i32 @cases(i32 %mode) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    switch i32 %mode, label %other [
; CHECK-NEXT:      i32 0, label %zero
; CHECK-NEXT:      i32 1, label %entry.split
; CHECK-NEXT:    ], !prof !0
; CHECK-EMPTY:
; CHECK-NEXT:  entry.split: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %body, %entry.split
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %loop
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  zero: ; preds = %entry
; CHECK-NEXT:    ret i32 0
; CHECK-EMPTY:
; CHECK-NEXT:  other: ; preds = %entry
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @after_an_effect(i1 %stop) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br i1 %stop, label %done, label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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
; CHECK:       !0 = !{!"branch_weights", i32 1, i32 2, i32 300}
