; An exception passes a clean-up and reaches its handler, before and after inlining.
; RUN: opt -run %s | FileCheck %s
; RUN: opt -run -passes=inline -verify-semantics %s | FileCheck %s

; CHECK:      step 1
; CHECK-NEXT: step 7

@_ZTIi = external constant ptr
@format = constant [9 x i8] c"step %d\0A\00"

declare i32 @printf(ptr, ...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define void @thrower() personality ptr @__gxx_personality_v0 {
  %object = call ptr @__cxa_allocate_exception(i64 4)
  store i32 7, ptr %object
  invoke void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null) to label %never unwind label %clean
never:
  unreachable
clean:
  %landed = landingpad { ptr, i32 } cleanup
  call i32 (ptr, ...) @printf(ptr @format, i32 1)
  resume { ptr, i32 } %landed
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @thrower() to label %wrong unwind label %pad
pad:
  %landed = landingpad { ptr, i32 } catch ptr @_ZTIi
  %selector = extractvalue { ptr, i32 } %landed, 1
  %int = call i32 @llvm.eh.typeid.for(ptr @_ZTIi)
  %matches = icmp eq i32 %selector, %int
  br i1 %matches, label %caught, label %wrong
caught:
  %exception = extractvalue { ptr, i32 } %landed, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %object
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  call void @__cxa_end_catch()
  ret i32 0
wrong:
  ret i32 1
}
