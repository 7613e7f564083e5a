; Inlined pads nest in the call's funclet, and unwind to where the call did.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s

declare void @work()
declare i32 @__CxxFrameHandler3(...)

define internal void @cleans() alwaysinline personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %ok unwind label %cleanup
cleanup:
  %c = cleanuppad within none []
  call void @work() [ "funclet"(token %c) ]
  cleanupret from %c unwind to caller
ok:
  ret void
}

define internal void @catches() alwaysinline personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %ok unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %handler] unwind to caller
handler:
  %h = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %h to label %ok
ok:
  ret void
}

; CHECK-LABEL: define void @invokes(
; CHECK:         invoke void @work() [ "funclet"(token %c.i) ]
; CHECK-NEXT:      unwind label %pad
; CHECK:         cleanupret from %c.i unwind label %pad
; CHECK:         catchswitch within none [label %handler.i] unwind label %pad
define void @invokes() personality ptr @__CxxFrameHandler3 {
  invoke void @cleans() to label %next unwind label %pad
next:
  invoke void @catches() to label %done unwind label %pad
pad:
  %p = cleanuppad within none []
  cleanupret from %p unwind to caller
done:
  ret void
}

; This personality cannot catch within a cleanup.
; CHECK-LABEL: define void @in_a_cleanup(
; CHECK:         invoke void @work() [ "funclet"(token %p) ]
; CHECK:         %c.i = cleanuppad within %p []
; CHECK:         cleanupret from %c.i unwind to caller
; CHECK:         call void @catches()
define void @in_a_cleanup() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
pad:
  %p = cleanuppad within none []
  call void @cleans() [ "funclet"(token %p) ]
  call void @catches() [ "funclet"(token %p) ]
  cleanupret from %p unwind to caller
done:
  ret void
}

; A plain call in a funclet that unwinds to a block cannot unwind.
; CHECK-LABEL: define void @cannot_unwind(
; CHECK:         call void @work() [ "funclet"(token %c.i) ]
; CHECK-NEXT:    unreachable
define void @cannot_unwind() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
pad:
  %p = cleanuppad within none []
  call void @cleans() [ "funclet"(token %p) ]
  cleanupret from %p unwind label %last
last:
  %l = cleanuppad within none []
  cleanupret from %l unwind to caller
done:
  ret void
}
