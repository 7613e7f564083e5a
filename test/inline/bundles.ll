; Operand bundles of the call pass to the inlined calls.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s

declare void @work()
declare void @barrier() convergent
declare i8 @llvm.experimental.deoptimize.i8(...)

define internal i8 @guarded(i1 %c) alwaysinline {
  call void @work() [ "deopt"(i32 2) ]
  br i1 %c, label %ok, label %bail
bail:
  %r = call i8 (...) @llvm.experimental.deoptimize.i8() [ "deopt"(i32 3) ]
  ret i8 %r
ok:
  ret i8 1
}

; CHECK-LABEL: define i32 @deopt(
; CHECK-NEXT:    call void @work() [ "deopt"(i32 1, i32 2) ]
; CHECK:         %r.i = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 1, i32 3) ]
; CHECK-NEXT:    ret i32 %r.i
; CHECK:         zext i8 1 to i32
define i32 @deopt(i1 %c) {
  %v = call i8 @guarded(i1 %c) [ "deopt"(i32 1) ]
  %wide = zext i8 %v to i32
  ret i32 %wide
}

define internal void @together() alwaysinline convergent {
  %t = call token @llvm.experimental.convergence.entry()
  call void @barrier() [ "convergencectrl"(token %t) ]
  ret void
}

; CHECK-LABEL: define void @convergence(
; CHECK-NEXT:    %outer = call token
; CHECK-NEXT:    call void @barrier() [ "convergencectrl"(token %outer) ]
define void @convergence() convergent {
  %outer = call token @llvm.experimental.convergence.anchor()
  call void @together() [ "convergencectrl"(token %outer) ]
  ret void
}

; CHECK-LABEL: define i8 @unknown(
; CHECK-NEXT:    call i8 @guarded(
define i8 @unknown() {
  %v = call i8 @guarded(i1 true) [ "mine"() ]
  ret i8 %v
}
