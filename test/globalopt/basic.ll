; RUN: opt -S -passes=globalopt -verify-each %s | FileCheck %s

; CHECK: @read = internal constant
; CHECK: @written = internal global
; CHECK: @leaked = internal global
; CHECK: @listed = internal global
; CHECK: @visible = global
; CHECK: @watched = internal global
@read = internal global [2 x i32] [i32 3, i32 4]
@written = internal global [2 x i32] [i32 3, i32 4]
@leaked = internal global [2 x i32] [i32 3, i32 4]
@listed = internal global i32 3
@visible = global i32 3
@watched = internal global i32 3
@list = global ptr @listed

declare void @look(ptr readonly captures(none))
declare void @keep(ptr readonly)

define void @f(i64 %i) {
  %a = getelementptr i32, ptr @read, i64 %i
  %x = load i32, ptr %a
  call void @look(ptr getelementptr (i8, ptr @read, i64 4))
  %b = getelementptr i32, ptr @written, i64 %i
  store i32 %x, ptr %b
  call void @keep(ptr @leaked)
  %y = load i32, ptr @listed
  %z = load i32, ptr @visible
  %w = load volatile i32, ptr @watched
  ret void
}
