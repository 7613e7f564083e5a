; What a call promises of its result passes to the call that makes the result, where that is safe.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s

declare ptr @make()
declare void @may_exit()
declare void @look(ptr) nounwind willreturn

define internal ptr @direct() alwaysinline {
  %p = call ptr @make()
  ret ptr %p
}

define internal ptr @checked() alwaysinline {
  %p = call ptr @make()
  call void @may_exit()
  ret ptr %p
}

define internal ptr @shared() alwaysinline {
  %p = call ptr @make()
  call void @look(ptr %p)
  ret ptr %p
}

; CHECK-LABEL: define void @f(
; CHECK-NEXT:    = call noalias nonnull dereferenceable(8) ptr @make()
; CHECK-NEXT:    = call ptr @make()
; CHECK:         = call ptr @make()
; CHECK:         = call noundef nonnull ptr @make()
define void @f() {
  call noalias nonnull dereferenceable(8) ptr @direct()
  call noundef nonnull ptr @checked()
  call noalias nonnull ptr @shared()
  call noundef nonnull ptr @shared()
  ret void
}
