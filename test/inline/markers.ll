; Calls that stay for the sake of a tool or of a handler of hardware faults.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s

declare i32 @__C_specific_handler(...)

define i32 @reads(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define void @unwatched() disable_sanitizer_instrumentation {
  ret void
}

define void @hooked() "instrument-function-entry"="__cyg_profile_func_enter" {
  ret void
}

define void @jumps(ptr %buffer) {
  call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  ret void
}

define void @scoped() personality ptr @__C_specific_handler {
  invoke void @llvm.seh.scope.begin() to label %done unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

; CHECK-LABEL: define void @caller(
; CHECK-NEXT:    call void @unwatched()
; CHECK-NEXT:    call void @hooked()
; CHECK-NEXT:    call void @jumps(
; CHECK-NEXT:    call void @scoped()
; CHECK-NEXT:    load i32, ptr %p
; CHECK-NEXT:    invoke i32 @reads(
define void @caller(ptr %p) personality ptr @__C_specific_handler {
  call void @unwatched()
  call void @hooked()
  call void @jumps(ptr %p)
  call void @scoped()
  call i32 @reads(ptr %p)
  invoke i32 @reads(ptr %p) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %done
done:
  ret void
}
