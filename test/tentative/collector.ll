; Inlining gives the caller the callee's collector, and restoring takes it away again.
; RUN: opt -S -verify-each -passes='save-functions,inline,restore-functions' %s | FileCheck %s

define internal void @callee() gc "shadow-stack" {
  ret void
}

; CHECK:      define void @caller() {
; CHECK-NEXT:   call void @callee()
define void @caller() {
  call void @callee()
  ret void
}
