; A local member of a comdat vanishes with the group, so only members may mention it. And the function that a
; group is named after stays while the group has other members.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s

$digit = comdat any
$kept = comdat nodeduplicate
@table = private constant [2 x i32] [i32 3, i32 1], comdat($digit)
@other = private alias i32, ptr @table
@hits = private global i32 0, comdat($kept)

define linkonce_odr i32 @digit(i64 %i) comdat {
  %at = getelementptr i32, ptr getelementptr (i8, ptr @table, i64 4), i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

define linkonce_odr ptr @aliased() comdat($digit) {
  ret ptr @other
}

; CHECK-LABEL: define weak_odr i32 @member(
; CHECK-NOT: call
; CHECK: ret i32
define weak_odr i32 @member(i64 %i) comdat($digit) {
  %v = call i32 @digit(i64 %i)
  ret i32 %v
}

; CHECK-LABEL: define internal void @kept()
define internal void @kept() comdat {
  store i32 1, ptr @hits
  ret void
}

; CHECK-LABEL: define i32 @outside(
; CHECK-NEXT: store i32 1, ptr @hits
; CHECK-NEXT: call ptr @aliased()
; CHECK-NEXT: call i32 @digit(
define i32 @outside(i64 %i) {
  call void @kept()
  call ptr @aliased()
  %v = call i32 @digit(i64 %i) alwaysinline
  ret i32 %v
}
