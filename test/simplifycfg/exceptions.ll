; RUN: opt -S -passes='simplifycfg' -verify-each -verify-semantics %s | FileCheck %s

declare void @may_throw()
declare i32 @cannot_throw() nounwind
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare i32 @__C_specific_handler(...)

; CHECK:       declare void @may_throw()
; CHECK:       ; Function Attrs: nounwind
; CHECK-NEXT:  declare i32 @cannot_throw() #0
; CHECK:       declare i32 @__gxx_personality_v0(...)
; CHECK:       declare i32 @__CxxFrameHandler3(...)
; CHECK:       declare i32 @__C_specific_handler(...)
; CHECK-LABEL: define i32 @needless_invokes() personality ptr @__gxx_personality_v0 {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %r = call i32 @cannot_throw()
; CHECK-NEXT:    call void @may_throw()
; CHECK-NEXT:    invoke void @may_throw()
; CHECK-NEXT:            to label %done unwind label %catch
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %entry
; CHECK-NEXT:    ret i32 %r
; CHECK-EMPTY:
; CHECK-NEXT:  catch: ; preds = %entry
; CHECK-NEXT:    %c = landingpad { ptr, i32 }
; CHECK-NEXT:            catch ptr null
; CHECK-NEXT:    resume { ptr, i32 } %c
; CHECK-NEXT:  }
define i32 @needless_invokes() personality ptr @__gxx_personality_v0 {
entry:
  %r = invoke i32 @cannot_throw() to label %second unwind label %catch
second:
  invoke void @may_throw() to label %third unwind label %empty
third:
  invoke void @may_throw() to label %done unwind label %catch
done:
  ret i32 %r
empty:
  %e = landingpad { ptr, i32 } cleanup
  br label %rethrow
catch:
  %c = landingpad { ptr, i32 } catch ptr null
  br label %rethrow
rethrow:
  %exception = phi { ptr, i32 } [ %e, %empty ], [ %c, %catch ]
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: define void @empty_funclet() personality ptr @__CxxFrameHandler3 {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @may_throw()
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @empty_funclet() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %empty
empty:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

; A fault unwinds even from a nounwind function.
; CHECK-LABEL: define void @faults() personality ptr @__C_specific_handler {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %r = invoke i32 @cannot_throw()
; CHECK-NEXT:            to label %done unwind label %cleanup
; CHECK-EMPTY:
; CHECK-NEXT:  cleanup: ; preds = %entry
; CHECK-NEXT:    %pad = cleanuppad within none []
; CHECK-NEXT:    call void @may_throw() [ "funclet"(token %pad) ]
; CHECK-NEXT:    cleanupret from %pad unwind to caller
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @faults() personality ptr @__C_specific_handler {
entry:
  %r = invoke i32 @cannot_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void @may_throw() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}
; CHECK:       attributes #0 = { nounwind }
