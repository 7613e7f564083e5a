; RUN: opt -S -passes=gvn -verify-each %s | FileCheck %s

target datalayout = "e-ni:1"

declare void @may_exit() memory(none)
declare i32 @reads(ptr) memory(argmem: read) nounwind willreturn
declare i32 @vote(i32) convergent memory(none) nounwind willreturn
declare double @rounds(double) memory(none) nounwind willreturn

; CHECK-LABEL: @reused_without_flags(
; CHECK-NEXT:    %a = load i32, ptr %p, align 4{{$}}
; CHECK-NEXT:    %s = add i32 %a, 1
; CHECK:         ret i32 %s
define i32 @reused_without_flags(ptr %p, ptr noalias %out) {
  %a = load i32, ptr %p, !range !{i32 0, i32 8}
  %s = add nsw i32 %a, 1
  store i32 %s, ptr %out
  %b = load i32, ptr %p
  %t = add i32 %b, 1
  ret i32 %t
}

; CHECK-LABEL: @not_sure_to_run(
; CHECK:         call void @may_exit()
; CHECK-NEXT:    %v = load
define i32 @not_sure_to_run(ptr %p, i1 %c) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @other_threads(
; CHECK:         %a = load volatile
; CHECK:         %b = load i32
; CHECK:         %c = load atomic
define i32 @other_threads(ptr %p) {
  store i32 1, ptr %p
  %a = load volatile i32, ptr %p
  fence acquire
  %b = load i32, ptr %p
  %c = load atomic i32, ptr %p monotonic, align 4
  %s = add i32 %a, %b
  %t = add i32 %s, %c
  ret i32 %t
}

; Another byte of the wide load may be poison.
; CHECK-LABEL: @part_of_a_load(
; CHECK:         %b = load i8
define i8 @part_of_a_load(ptr %p, ptr noalias %out) {
  %a = load i32, ptr %p
  store i32 %a, ptr %out
  %b = load i8, ptr %p
  ret i8 %b
}

; CHECK-LABEL: @special_pointer(
; CHECK:         %v = load ptr addrspace(1)
define ptr addrspace(1) @special_pointer(ptr %p, i64 %x) {
  store i64 %x, ptr %p
  %v = load ptr addrspace(1), ptr %p
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: @calls_that_read(
; CHECK:         %a = call
; CHECK-NOT:     %b = call
; CHECK:         %c = call
define i32 @calls_that_read(ptr %p, ptr noalias %q) {
  %a = call i32 @reads(ptr %p)
  store i32 %a, ptr %q
  %b = call i32 @reads(ptr %p)
  store i32 %b, ptr %p
  %c = call i32 @reads(ptr %p)
  ret i32 %c
}

; CHECK-LABEL: @convergent(
; CHECK:         %b = call i32 @vote
define i32 @convergent(i32 %x, i1 %c) convergent {
  %a = call i32 @vote(i32 %x)
  br i1 %c, label %some, label %rest
some:
  %b = call i32 @vote(i32 %x)
  ret i32 %b
rest:
  ret i32 %a
}

; CHECK-LABEL: @rounding_mode(
; CHECK:         %b = call double @rounds
define double @rounding_mode(double %x, ptr %p) strictfp {
  %a = call double @rounds(double %x) strictfp
  store double %a, ptr %p
  call void @llvm.set.rounding(i32 0) strictfp
  %b = call double @rounds(double %x) strictfp
  ret double %b
}

; CHECK-LABEL: @suspension(
; CHECK:         %v = load
define i32 @suspension(ptr noalias %p) presplitcoroutine {
  store i32 1, ptr %p
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  %v = load i32, ptr %p
  ret i32 %v
}

; The scope says nothing of a store in an earlier instance of it.
; CHECK-LABEL: @scope_begins_again(
; CHECK:         %v = load
define i32 @scope_begins_again(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
