; After inlining through an invoke, the callee's pads also carry the caller's catch
; clauses, and its resume and its plain calls lead to the caller's pad and phis.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-NOT: {{call|invoke}} void @guarded(
; OUT: 0
; OUT-NEXT: 10
; OUT-NEXT: 20
; OUT-NEXT: -1
; OUT-NEXT: 20

@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @llvm.eh.typeid.for.p0(ptr)

define void @throw_if(i1 %c) noinline {
entry:
  br i1 %c, label %throw, label %fine
throw:
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
fine:
  ret void
}

define internal void @guarded(i1 %early, i1 %late) alwaysinline personality ptr @__gxx_personality_v0 {
entry:
  call void @throw_if(i1 %early)
  invoke void @throw_if(i1 %late) to label %done unwind label %tidy
tidy:
  %e = landingpad { ptr, i32 } cleanup
  call void @show(i64 -1)
  resume { ptr, i32 } %e
done:
  ret void
}

define void @attempt(i1 %before, i1 %early, i1 %late) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throw_if(i1 %before) to label %go unwind label %pad
go:
  invoke void @guarded(i1 %early, i1 %late) to label %exit unwind label %pad
pad:
  %where = phi i64 [ 10, %entry ], [ 20, %go ]
  %e = landingpad { ptr, i32 } catch ptr @_ZTIi
  %got = extractvalue { ptr, i32 } %e, 1
  %want = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %match = icmp eq i32 %got, %want
  %code = select i1 %match, i64 %where, i64 999
  br label %exit
exit:
  %r = phi i64 [ 0, %go ], [ %code, %pad ]
  call void @show(i64 %r)
  ret void
}

define i32 @main() {
  call void @attempt(i1 false, i1 false, i1 false)
  call void @attempt(i1 true, i1 false, i1 false)
  call void @attempt(i1 false, i1 true, i1 false)
  call void @attempt(i1 false, i1 false, i1 true)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
