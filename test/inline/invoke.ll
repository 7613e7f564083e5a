; What unwinds out of the callee reaches the invoke's handler.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s

declare void @may_throw()
declare void @safe() nounwind
declare i32 @personality(...)
@inner = external global i8
@outer = external global i8

define internal void @calls() {
  tail call void @may_throw()
  call void @safe()
  call void asm sideeffect "nop", ""()
  call void asm sideeffect unwind "call x", ""()
  ret void
}

; CHECK-LABEL: define i32 @calls_become_invokes(
; CHECK:         invoke void @may_throw()
; CHECK:         call void @safe()
; CHECK-NEXT:    call void asm sideeffect "nop"
; CHECK-NEXT:    invoke void asm sideeffect unwind
; CHECK:         %why = phi i32 [ 7, %{{.*}} ], [ 7, %{{.*}} ]{{$}}
define i32 @calls_become_invokes() personality ptr @personality {
entry:
  invoke void @calls() to label %done unwind label %pad
pad:
  %why = phi i32 [ 7, %entry ]
  %e = landingpad { ptr, i32 } cleanup
  ret i32 %why
done:
  ret i32 0
}

define internal void @catches() personality ptr @personality {
  invoke void @may_throw() to label %ok unwind label %own
own:
  %e = landingpad { ptr, i32 } catch ptr @inner
  resume { ptr, i32 } %e
ok:
  ret void
}

; CHECK-LABEL: define { ptr, i32 } @clauses_merge(
; CHECK:         %e.i = landingpad
; CHECK-NEXT:      cleanup
; CHECK-NEXT:      catch ptr @inner
; CHECK-NEXT:      catch ptr @outer
; CHECK-NEXT:    br label %pad.body
; CHECK:       pad.body:
; CHECK-NEXT:    %e.lpad-body = phi { ptr, i32 } [ %e.i, %own.i ], [ %e, %pad ]
; CHECK-NEXT:    ret { ptr, i32 } %e.lpad-body
define { ptr, i32 } @clauses_merge() personality ptr @personality {
  invoke void @catches() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @outer catch ptr @inner
  ret { ptr, i32 } %e
done:
  ret { ptr, i32 } zeroinitializer
}

define internal void @rethrows({ ptr, i32 } %e) personality ptr @personality {
  resume { ptr, i32 } %e
}

; CHECK-LABEL: define i32 @resume_without_a_pad(
; CHECK-NEXT:    br label %pad.body
; CHECK-NOT:     resume
define i32 @resume_without_a_pad({ ptr, i32 } %e) personality ptr @personality {
  invoke void @rethrows({ ptr, i32 } %e) to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  ret i32 1
done:
  ret i32 0
}

; CHECK-LABEL: define void @takes_the_personality({ ptr, i32 } %e) personality ptr @personality {
; CHECK-NEXT:    resume { ptr, i32 } %e
define void @takes_the_personality({ ptr, i32 } %e) {
  call void @rethrows({ ptr, i32 } %e)
  ret void
}

; CHECK-LABEL: define void @retries(
; CHECK-NOT:     @catches
; CHECK:         ret void
define void @retries() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  invoke void @catches() to label %done unwind label %pad
done:
  ret void
}

; CHECK-LABEL: define void @nounwind_site(
; CHECK-NEXT:    call void @may_throw() [[NOUNWIND:#[0-9]+]]
; CHECK:       attributes [[NOUNWIND]] = { nounwind }
define void @nounwind_site() {
  call void @calls() nounwind
  ret void
}
