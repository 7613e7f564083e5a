; The members of a comdat live and die together.
; RUN: opt -S -verify-each -passes=globaldce %s | FileCheck %s --implicit-check-not=dead

$live = comdat any
$dead = comdat any

; CHECK: @guard = linkonce_odr
; CHECK: @needed_by_guard = internal
; CHECK: @second_name = linkonce_odr alias
@guard = linkonce_odr global ptr @needed_by_guard, comdat($live)
@needed_by_guard = internal global i8 0
@dead_guard = linkonce_odr global i8 0, comdat($dead)
@second_name = linkonce_odr alias void (), ptr @live

define linkonce_odr void @live() comdat {
  ret void
}

define linkonce_odr void @dead() comdat {
  store i8 1, ptr @dead_guard
  ret void
}

define void @main() {
  call void @live()
  ret void
}
