; Landing pads are copied and callbr edges split. Edges of an indirectbr and into funclet pads stay.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-simplify %s | FileCheck %s

declare void @may_throw()
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)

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

define void @funclet() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %loop unwind label %pad
loop:
  invoke void @may_throw() to label %loop unwind label %pad
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
}

define void @indirect(ptr %to) {
entry:
  indirectbr ptr %to, [label %loop, label %done]
loop:
  indirectbr ptr %to, [label %loop, label %done]
done:
  ret void
}

define void @asm_goto() {
entry:
  callbr void asm "", "!i"() to label %done [label %loop]
loop:
  callbr void asm "", "!i"() to label %loop [label %done]
done:
  ret void
}
