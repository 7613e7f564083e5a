; A caller's attribute, or else the option, limits what one callee may add to its frame.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s --check-prefixes=CHECK,FREE
; RUN: opt -S -verify-each -passes=inline -inline-max-stacksize=8 %s | FileCheck %s --check-prefixes=CHECK,OPTION

declare void @use(ptr)

define void @small() {
  %buffer = alloca [16 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @large() {
  %buffer = alloca [8192 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @by_value(ptr byval([512 x i8]) %copy) {
  call void @use(ptr %copy)
  ret void
}

; CHECK-LABEL: define void @limited(
; CHECK-NOT:     @small
; CHECK:         call void @large()
; CHECK-NEXT:    call void @by_value(
define void @limited(ptr %p) "inline-max-stacksize"="256" {
  call void @small()
  call void @large()
  call void @by_value(ptr byval([512 x i8]) %p)
  ret void
}

; CHECK-LABEL: define void @unlimited(
; FREE-NEXT:     alloca [16 x i8]
; OPTION-NEXT:   call void @small()
define void @unlimited() {
  call void @small()
  ret void
}
