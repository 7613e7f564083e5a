; Calls of the C library.
; RUN: opt -S -passes='instcombine' -verify-each %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"
@abc = constant [4 x i8] c"abc\00"
@abd = constant [4 x i8] c"abd\00"
@unended = constant [2 x i8] c"ab"
@variable = global [4 x i8] c"abc\00"
@empty = constant [1 x i8] zeroinitializer
@line = constant [4 x i8] c"%s\0A\00"

; CHECK-LABEL: @length(
; CHECK-NEXT:   ret i64 2
define i64 @length() {
  %r = call i64 @strlen(ptr getelementptr (i8, ptr @abc, i64 1))
  ret i64 %r
}

; CHECK-LABEL: @no_end(
; CHECK-NEXT:   %r = call i64 @strlen(ptr @unended)
; CHECK-NEXT:   ret i64 %r
define i64 @no_end() {
  %r = call i64 @strlen(ptr @unended)
  ret i64 %r
}

; CHECK-LABEL: @may_change(
; CHECK-NEXT:   %r = call i64 @strlen(ptr @variable)
; CHECK-NEXT:   ret i64 %r
define i64 @may_change() {
  %r = call i64 @strlen(ptr @variable)
  ret i64 %r
}

; CHECK-LABEL: @not_builtin(
; CHECK-NEXT:   %r = call i64 @strlen(ptr @abc)
; CHECK-NEXT:   ret i64 %r
define i64 @not_builtin() {
  %r = call i64 @strlen(ptr @abc) nobuiltin
  ret i64 %r
}

; CHECK-LABEL: @is_empty(
; CHECK-NEXT:   %1 = load i8, ptr %s, align 1
; CHECK-NEXT:   %r = icmp eq i8 %1, 0
; CHECK-NEXT:   ret i1 %r
define i1 @is_empty(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

; CHECK-LABEL: @order(
; CHECK-NEXT:   ret i32 -1
define i32 @order() {
  %r = call i32 @strcmp(ptr @abc, ptr @abd)
  ret i32 %r
}

; CHECK-LABEL: @prefix(
; CHECK-NEXT:   ret i32 0
define i32 @prefix() {
  %r = call i32 @strncmp(ptr @abc, ptr @abd, i64 2)
  ret i32 %r
}

; CHECK-LABEL: @any_prefix(
; CHECK-NEXT:   %r = call i32 @strncmp(ptr %s, ptr @empty, i64 %n)
; CHECK-NEXT:   ret i32 %r
define i32 @any_prefix(ptr %s, i64 %n) {
  %r = call i32 @strncmp(ptr %s, ptr @empty, i64 %n)
  ret i32 %r
}

; CHECK-LABEL: @with_empty(
; CHECK-NEXT:   %1 = load i8, ptr %s, align 1
; CHECK-NEXT:   %2 = zext i8 %1 to i32
; CHECK-NEXT:   ret i32 %2
define i32 @with_empty(ptr %s) {
  %r = call i32 @strcmp(ptr %s, ptr @empty)
  ret i32 %r
}

; CHECK-LABEL: @same_bytes(
; CHECK-NEXT:   %1 = call i32 @bcmp(ptr %p, ptr %q, i64 %n)
; CHECK-NEXT:   %r = icmp eq i32 %1, 0
; CHECK-NEXT:   ret i1 %r
define i1 @same_bytes(ptr %p, ptr %q, i64 %n) {
  %d = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %r = icmp eq i32 %d, 0
  ret i1 %r
}

; CHECK-LABEL: @find(
; CHECK-NEXT:   ret ptr getelementptr inbounds (i8, ptr @abc, i64 2)
define ptr @find() {
  %r = call ptr @strchr(ptr @abc, i32 99)
  ret ptr %r
}

; CHECK-LABEL: @copy(
; CHECK-NEXT:    store i32 6513249, ptr %p, align 1
; CHECK-NEXT:   ret ptr %p
define ptr @copy(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @abc)
  ret ptr %r
}

; CHECK-LABEL: @clear(
; CHECK-NEXT:   call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
; CHECK-NEXT:   ret ptr %p
define ptr @clear(ptr %p, i64 %n) {
  %r = call ptr @memset(ptr %p, i32 0, i64 %n)
  call void @free(ptr null)
  ret ptr %r
}

; CHECK-LABEL: @print(
; CHECK-NEXT:   %1 = call i32 @puts(ptr %s)
; CHECK-NEXT:   ret void
define void @print(ptr %s) {
  call i32 (ptr, ...) @printf(ptr @line, ptr %s)
  ret void
}

; CHECK-LABEL: @counted(
; CHECK-NEXT:   %r = call i32 (ptr, ...) @printf(ptr @line, ptr %s)
; CHECK-NEXT:   ret i32 %r
define i32 @counted(ptr %s) {
  %r = call i32 (ptr, ...) @printf(ptr @line, ptr %s)
  ret i32 %r
}

; CHECK-LABEL: @square(
; CHECK-NEXT:   %1 = fmul double %x, %x
; CHECK-NEXT:   ret double %1
define double @square(double %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}

; CHECK-LABEL: @cube(
; CHECK-NEXT:   %r = call double @pow(double %x, double 3.000000e+00)
; CHECK-NEXT:   ret double %r
define double @cube(double %x) {
  %r = call double @pow(double %x, double 3.0)
  ret double %r
}

declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare ptr @strcpy(ptr, ptr)
declare ptr @memset(ptr, i32, i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
declare double @pow(double, double)
