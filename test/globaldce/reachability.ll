; Only what a visible definition leads to stays.
; RUN: opt -S -verify-each -passes=globaldce %s | FileCheck %s --implicit-check-not=dead

; CHECK: @table = internal
; CHECK: @pinned = private
; CHECK: @weak = weak_odr
; CHECK: @section_owner = internal
@table = internal constant [1 x ptr] [ptr getelementptr (i8, ptr @in_table, i64 1)]
@pinned = private global i8 0
@weak = weak_odr global i8 0, !associated !{ptr @section_owner}
@section_owner = internal global i8 0
@llvm.used = appending global [1 x ptr] [ptr @pinned]
@dead_self = internal global ptr @dead_self
@dead_external = external global i8

; CHECK: @visible = alias
; CHECK: @chosen = internal ifunc
@visible = alias void (), ptr @aliased
@dead_alias = internal alias void (), ptr @main
@chosen = internal ifunc void (), ptr @resolver

declare void @dead_declaration()

; CHECK: define internal void @in_table(
define internal void @in_table() {
  ret void
}

; CHECK: define internal void @aliased(
define internal void @aliased() {
  ret void
}

; CHECK: define internal ptr @resolver(
define internal ptr @resolver() {
  ret ptr @table
}

; CHECK: define internal void @personality(
define internal void @personality() {
  ret void
}

define linkonce_odr void @dead_ping() {
  call void @dead_pong()
  ret void
}

define available_externally void @dead_pong() {
  call void @dead_ping()
  call void @dead_declaration()
  ret void
}

define void @main() personality ptr @personality {
  call void @chosen()
  ret void
}
