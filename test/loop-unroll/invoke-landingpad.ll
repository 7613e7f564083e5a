; Copies of an invoke unwind to their own copy of a pad inside the loop, and add
; their values to a pad outside it. A pad is only ever entered by unwinding.
; REQUIRES: llvm, x86_64, system-linux
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-count=3 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-COUNT-3: invoke i64 @risky(i64 {{.*}}, i64 4)
; OUT: -7
; OUT-NEXT: 0
; OUT-NEXT: 1016
; OUT-NEXT: 5846

@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)

define i64 @risky(i64 %v, i64 %bad) noinline {
entry:
  %hit = icmp eq i64 %v, %bad
  br i1 %hit, label %throw, label %fine
throw:
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
fine:
  ret i64 %v
}

define void @total(i64 %fatal) personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i64 @risky(i64 -1, i64 %fatal) to label %loop unwind label %abandon
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i64 [ %first, %entry ], [ %new, %latch ]
  %a = invoke i64 @risky(i64 %i, i64 %fatal) to label %second unwind label %abandon
second:
  %b = invoke i64 @risky(i64 %a, i64 4) to label %latch unwind label %recover
recover:
  %inner = landingpad { ptr, i32 } catch ptr null
  br label %latch
latch:
  %add = phi i64 [ %b, %second ], [ 1000, %recover ]
  %new = add i64 %sum, %add
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 99
  br i1 %again, label %loop, label %exit
abandon:
  %sofar = phi i64 [ -7, %entry ], [ %sum, %loop ]
  %outer = landingpad { ptr, i32 } catch ptr null
  br label %exit
exit:
  %r = phi i64 [ %new, %latch ], [ %sofar, %abandon ]
  call void @show(i64 %r)
  ret void
}

define i32 @main() {
  call void @total(i64 -1)
  call void @total(i64 2)
  call void @total(i64 7)
  call void @total(i64 500)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
