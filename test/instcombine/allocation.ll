; RUN: opt -S -passes=inferattrs,instcombine -verify-each %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

@signs = constant [3 x i8] c"+-\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @strchr(ptr, i32)
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin nounwind
declare i32 @personality(...)

; CHECK-LABEL: @only_written(
; CHECK-NEXT:    ret i1 true
define i1 @only_written(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %ok = icmp ne ptr %p, null
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  call void @free(ptr %p)
  ret i1 %ok
}

; CHECK-LABEL: @read(
; CHECK-NEXT:    call ptr @malloc
define i32 @read(i64 %i) {
  %p = call ptr @malloc(i64 8)
  store i64 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 %i
  %x = load i32, ptr %q
  call void @free(ptr %p)
  ret i32 %x
}

; CHECK-LABEL: @new_expression(
; CHECK-NEXT:    invoke void @llvm.donothing()
; CHECK-NOT:     @_ZdlPv
define void @new_expression() personality ptr @personality {
  %p = invoke ptr @_Znwm(i64 4) builtin to label %made unwind label %failed
made:
  store i32 1, ptr %p
  call void @_ZdlPv(ptr %p) builtin
  ret void
failed:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; A program may count the calls of operator new that it spells out.
; CHECK-LABEL: @operator_new(
; CHECK-NEXT:    call ptr @_Znwm
; CHECK-NEXT:    call void @_ZdlPv
define void @operator_new() {
  %p = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %p)
  ret void
}

; CHECK-LABEL: @is_sign(
; CHECK-NEXT:    [[C:%.*]] = trunc i32 %c to i8
; CHECK-DAG:     icmp eq i8 [[C]], 43
; CHECK-DAG:     icmp eq i8 [[C]], 45
; CHECK-DAG:     icmp eq i8 [[C]], 0
; CHECK-NOT:     call
; CHECK:         ret i1
define i1 @is_sign(i32 %c) {
  %at = call ptr @strchr(ptr @signs, i32 %c)
  %found = icmp ne ptr %at, null
  ret i1 %found
}
