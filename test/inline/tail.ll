; An inlined call is at most as much of a tail call as the call that it replaces.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s

declare void @next(i32)
declare void @target(ptr, ...)

define internal void @must(i32 %x) alwaysinline {
  notail call void @next(i32 0)
  musttail call void @next(i32 %x)
  ret void
}

; CHECK-LABEL: define void @sites(
; CHECK-NEXT:    notail call void @next(i32 0)
; CHECK-NEXT:    {{^  }}call void @next(i32 1)
; CHECK-NEXT:    notail call
; CHECK-NEXT:    {{^  }}tail call void @next(i32 2)
; CHECK-NEXT:    notail call
; CHECK-NEXT:    musttail call void @next(i32 3)
; CHECK-NEXT:    ret void
define void @sites(i32 %x) {
  call void @must(i32 1)
  tail call void @must(i32 2)
  musttail call void @must(i32 3)
  ret void
}

define internal void @thunk(ptr %this, ...) alwaysinline {
  musttail call void (ptr, ...) @target(ptr %this, ...)
  ret void
}

; CHECK-LABEL: define void @forwards(
; CHECK-NEXT:    call void (ptr, ...) @target(ptr null, i8 zeroext 1, double 2.0
define void @forwards() {
  call void (ptr, ...) @thunk(ptr null, i8 zeroext 1, double 2.0)
  ret void
}
