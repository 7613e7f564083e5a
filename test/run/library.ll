; The C library, variadic calls, constructors and exit handlers.
; RUN: echo -n x | opt -run -run-arg=17 %s | FileCheck %s --match-full-lines --strict-whitespace

;      CHECK:constructor
; CHECK-NEXT:[   17|-5   |00ff|2.50|1.000000e+03|ab|x|%]
; CHECK-NEXT:abcabc 6 0
; CHECK-NEXT:sum 6
; CHECK-NEXT:handler

target triple = "x86_64-unknown-linux-gnu"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @constructor, ptr null }]
@first = constant [12 x i8] c"constructor\00"
@last = constant [8 x i8] c"handler\00"
@formats = constant [40 x i8] c"[%5d|%-5ld|%04x|%.2f|%e|%.2s|%c|%%]\0A\00\00\00\00"
@strings = constant [11 x i8] c"%s %zu %d\0A\00"
@total = constant [8 x i8] c"sum %d\0A\00"
@abc = constant [4 x i8] c"abc\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @getchar()
declare i32 @atoi(ptr)
declare i32 @atexit(ptr)
declare void @exit(i32)
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)

define void @constructor() {
  call i32 @puts(ptr @first)
  ret void
}

define void @handler() {
  call i32 @puts(ptr @last)
  ret void
}

define i32 @sum(i32 %a, ...) {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start(ptr %list)
  %b = va_arg ptr %list, i32
  %c = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}

define i32 @main(i32 %argc, ptr %argv) {
  call i32 @atexit(ptr @handler)
  %at = getelementptr ptr, ptr %argv, i64 1
  %arg = load ptr, ptr %at
  %n = call i32 @atoi(ptr %arg)
  %key = call i32 @getchar()
  call i32 (ptr, ...) @printf(ptr @formats, i32 %n, i64 -5, i32 255, double 2.5, double 1000.0, ptr @abc, i32 %key)
  %text = call ptr @malloc(i64 7)
  call ptr @strcpy(ptr %text, ptr @abc)
  call ptr @strcat(ptr %text, ptr @abc)
  %length = call i64 @strlen(ptr %text)
  %order = call i32 @memcmp(ptr %text, ptr @abc, i64 3)
  call i32 (ptr, ...) @printf(ptr @strings, ptr %text, i64 %length, i32 %order)
  call void @free(ptr %text)
  %sum = call i32 (i32, ...) @sum(i32 1, i32 2, i32 3)
  call i32 (ptr, ...) @printf(ptr @total, i32 %sum)
  call void @exit(i32 0)
  unreachable
}
