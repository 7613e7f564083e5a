; A callee goes once nothing uses it, if its linkage and comdat allow that. Metadata is no use.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s --implicit-check-not=@gone
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s --check-prefix=ALWAYS --implicit-check-not=@unused

$pair = comdat any
@address = global ptr @pointed_to

define internal void @gone_local() {
  ret void
}

define linkonce_odr void @gone_linkonce() {
  call void @gone_local()
  ret void
}

; CHECK: define internal void @pointed_to(
define internal void @pointed_to() {
  ret void
}

; CHECK: define linkonce_odr void @paired(
define linkonce_odr void @paired() comdat($pair) {
  ret void
}

define linkonce_odr void @pair() comdat {
  ret void
}

define internal void @unused() alwaysinline {
  ret void
}

define void @forced() alwaysinline {
  ret void
}

; CHECK:      define void @f(
; CHECK-NEXT:   ret void
define void @f() {
  call void @gone_linkonce()
  call void @pointed_to()
  call void @paired()
  ret void
}

; ALWAYS:      define void @unoptimised(
; ALWAYS-NEXT:   call void @paired()
; ALWAYS-NEXT:   ret void
define void @unoptimised() noinline optnone {
  call void @forced()
  call void @paired()
  ret void
}

; CHECK: !0 = !{null}
!mentions = !{!0}
!0 = !{ptr @gone_local}
