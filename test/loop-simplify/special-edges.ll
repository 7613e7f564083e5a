; Landing pads are copied and callbr edges split. Edges of an indirectbr and into funclet pads stay.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-simplify %s | FileCheck %s

declare void @may_throw()
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)

; CHECK:       declare void @may_throw()
; CHECK:       declare i32 @personality(...)
; CHECK:       declare i32 @__CxxFrameHandler3(...)
; CHECK-LABEL: define void @landing_pad() personality ptr @personality {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    invoke void @may_throw()
; CHECK-NEXT:            to label %loop.preheader unwind label %pad.loopexit.split-lp
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %loop.preheader
; CHECK-NEXT:    invoke void @may_throw()
; CHECK-NEXT:            to label %loop unwind label %pad.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  pad.loopexit: ; preds = %loop
; CHECK-NEXT:    %e = landingpad { ptr, i32 }
; CHECK-NEXT:            cleanup
; CHECK-NEXT:    br label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad.loopexit.split-lp: ; preds = %entry
; CHECK-NEXT:    %e1 = landingpad { ptr, i32 }
; CHECK-NEXT:            cleanup
; CHECK-NEXT:    br label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad: ; preds = %pad.loopexit.split-lp, %pad.loopexit
; CHECK-NEXT:    %where = phi i32 [ 0, %pad.loopexit.split-lp ], [ 1, %pad.loopexit ]
; CHECK-NEXT:    %e.phi = phi { ptr, i32 } [ %e, %pad.loopexit ], [ %e1, %pad.loopexit.split-lp ]
; CHECK-NEXT:    resume { ptr, i32 } %e.phi
; CHECK-NEXT:  }
define void @landing_pad() personality ptr @personality {
entry:
  invoke void @may_throw() to label %loop unwind label %pad
loop:
  invoke void @may_throw() to label %loop unwind label %pad
pad:
  %where = phi i32 [ 0, %entry ], [ 1, %loop ]
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: define void @funclet() personality ptr @__CxxFrameHandler3 {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    invoke void @may_throw()
; CHECK-NEXT:            to label %loop.preheader unwind label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %loop.preheader
; CHECK-NEXT:    invoke void @may_throw()
; CHECK-NEXT:            to label %loop unwind label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad: ; preds = %loop, %entry
; CHECK-NEXT:    %token = cleanuppad within none []
; CHECK-NEXT:    cleanupret from %token unwind to caller
; CHECK-NEXT:  }
define void @funclet() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %loop unwind label %pad
loop:
  invoke void @may_throw() to label %loop unwind label %pad
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
}

; CHECK-LABEL: define void @indirect(ptr %to) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    indirectbr ptr %to, [label %loop, label %done]
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    indirectbr ptr %to, [label %loop, label %done]
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @indirect(ptr %to) {
entry:
  indirectbr ptr %to, [label %loop, label %done]
loop:
  indirectbr ptr %to, [label %loop, label %done]
done:
  ret void
}

; CHECK-LABEL: define void @asm_goto() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    callbr void asm "", "!i"()
; CHECK-NEXT:            to label %done [label %loop.preheader]
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader: ; preds = %entry
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %loop.preheader
; CHECK-NEXT:    callbr void asm "", "!i"()
; CHECK-NEXT:            to label %loop [label %done.loopexit]
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit: ; preds = %loop
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %done.loopexit, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @asm_goto() {
entry:
  callbr void asm "", "!i"() to label %done [label %loop]
loop:
  callbr void asm "", "!i"() to label %loop [label %done]
done:
  ret void
}
