; Each version holds what its outcome can reach, folded by what it knows.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unswitch<nontrivial>' %s | FileCheck %s

declare void @use(i32)
declare i1 @more()
declare i32 @personality(...)

; CHECK:       declare void @use(i32)
; CHECK:       declare i1 @more()
; CHECK:       declare i32 @personality(...)
; CHECK-LABEL: define i32 @branch(i1 %flag) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %flag, label %loop.ph.us, label %loop.ph
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph.us: ; preds = %entry
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.us: ; preds = %latch.us, %loop.ph.us
; CHECK-NEXT:    br label %then.us
; CHECK-EMPTY:
; CHECK-NEXT:  then.us: ; preds = %loop.us
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %latch.us
; CHECK-EMPTY:
; CHECK-NEXT:  latch.us: ; preds = %then.us
; CHECK-NEXT:    %c.us = call i1 @more()
; CHECK-NEXT:    br i1 %c.us, label %loop.us, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %loop.ph
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %loop
; CHECK-NEXT:    %c = call i1 @more()
; CHECK-NEXT:    br i1 %c, label %loop, label %done.loopexit1
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit: ; preds = %latch.us
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit1: ; preds = %latch
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %done.loopexit1, %done.loopexit
; CHECK-NEXT:    %wide.lcssa = phi i32 [ 0, %done.loopexit1 ], [ 1, %done.loopexit ]
; CHECK-NEXT:    ret i32 %wide.lcssa
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @select(i1 %flag) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %flag.fr = freeze i1 %flag
; CHECK-NEXT:    br i1 %flag.fr, label %loop.ph.us, label %loop.ph
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph.us: ; preds = %entry
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.us: ; preds = %loop.us, %loop.ph.us
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %loop.ph
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    br label %loop
; CHECK-NEXT:  }
define void @select(i1 %flag) {
entry:
  br label %loop
loop:
  %x = select i1 %flag, i32 1, i32 2
  call void @use(i32 %x)
  br label %loop
}

; CHECK-LABEL: define void @switch(i32 %mode) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    switch i32 %mode, label %loop.ph [
; CHECK-NEXT:      i32 1, label %loop.ph.us
; CHECK-NEXT:      i32 2, label %loop.ph.us
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph.us: ; preds = %entry, %entry
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.us: ; preds = %latch.us, %loop.ph.us
; CHECK-NEXT:    br label %small.us
; CHECK-EMPTY:
; CHECK-NEXT:  small.us: ; preds = %loop.us
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %latch.us
; CHECK-EMPTY:
; CHECK-NEXT:  latch.us: ; preds = %small.us
; CHECK-NEXT:    %one.us = icmp eq i32 %mode, 1
; CHECK-NEXT:    %x.us = zext i1 %one.us to i32
; CHECK-NEXT:    call void @use(i32 %x.us)
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %loop.ph
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %loop
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %loop
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @terms(i1 noundef %flag) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %flag, label %loop.ph.us, label %loop.ph
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph.us: ; preds = %entry
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.us: ; preds = %loop.backedge.us, %loop.ph.us
; CHECK-NEXT:    %c.us = call i1 @more()
; CHECK-NEXT:    br label %then.us
; CHECK-EMPTY:
; CHECK-NEXT:  then.us: ; preds = %loop.us
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %loop.backedge.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.backedge.us: ; preds = %then.us
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop.backedge, %loop.ph
; CHECK-NEXT:    %c = call i1 @more()
; CHECK-NEXT:    br i1 %c, label %then, label %loop.backedge
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %loop
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %loop.backedge
; CHECK-EMPTY:
; CHECK-NEXT:  loop.backedge: ; preds = %then, %loop
; CHECK-NEXT:    br label %loop
; CHECK-NEXT:  }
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

; CHECK-LABEL: define void @landing_pad(i1 %flag) personality ptr @personality {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %flag, label %loop.ph.us, label %loop.ph
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph.us: ; preds = %entry
; CHECK-NEXT:    br label %loop.us
; CHECK-EMPTY:
; CHECK-NEXT:  loop.us: ; preds = %latch.us, %loop.ph.us
; CHECK-NEXT:    br label %then.us
; CHECK-EMPTY:
; CHECK-NEXT:  then.us: ; preds = %loop.us
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %latch.us
; CHECK-EMPTY:
; CHECK-NEXT:  latch.us: ; preds = %then.us
; CHECK-NEXT:    invoke void @use(i32 2)
; CHECK-NEXT:            to label %loop.us unwind label %pad.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.ph: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %loop.ph
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %loop
; CHECK-NEXT:    invoke void @use(i32 2)
; CHECK-NEXT:            to label %loop unwind label %pad.loopexit.split-lp
; CHECK-EMPTY:
; CHECK-NEXT:  pad.loopexit: ; preds = %latch.us
; CHECK-NEXT:    %e = landingpad { ptr, i32 }
; CHECK-NEXT:            cleanup
; CHECK-NEXT:    br label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad.loopexit.split-lp: ; preds = %latch
; CHECK-NEXT:    %e1 = landingpad { ptr, i32 }
; CHECK-NEXT:            cleanup
; CHECK-NEXT:    br label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad: ; preds = %pad.loopexit.split-lp, %pad.loopexit
; CHECK-NEXT:    %e.phi = phi { ptr, i32 } [ %e, %pad.loopexit ], [ %e1, %pad.loopexit.split-lp ]
; CHECK-NEXT:    resume { ptr, i32 } %e.phi
; CHECK-NEXT:  }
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
