; Licm takes an invoke to reach a successor, but an exception that no clause matches skips the pad
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@share(
; CHECK-NOT: udiv
; CHECK: invoke void @check
; CHECK: udiv
@_ZTIi = external constant ptr
@_ZTIc = external constant ptr
@out = global i32 0
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @check(i32 %d) willreturn noinline {
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %throw, label %fine
throw:
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
fine:
  ret void
}

define void @share(i32 %n, i32 %d) noinline personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  invoke void @check(i32 %d) to label %body unwind label %pad
pad:
  %lp = landingpad { ptr, i32 } catch ptr @_ZTIc
  br label %body
body:
  %q = udiv i32 %n, %d
  %s = add i32 %q, %i
  store i32 %s, ptr @out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
