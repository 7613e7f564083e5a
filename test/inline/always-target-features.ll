; alwaysinline does not make an impossible inlining possible: the input compiles,
; so the output must too, although one caller lacks the callee's CPU feature.
; REQUIRES: llvm, x86_64
; RUN: %clang -w -c -Xclang -disable-llvm-passes %s -o %t.o
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; RUN: %clang -w -c -Xclang -disable-llvm-passes %t.ll -o %t.o
; CHECK-LABEL: define {{.*}}@baseline(
; CHECK: call i32 @checksum(
; CHECK-LABEL: define {{.*}}@capable(
; CHECK-NOT: call i32 @checksum(

target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.x86.sse42.crc32.32.32(i32, i32)

define i32 @checksum(i32 %seed, i32 %v) alwaysinline "target-features"="+crc32" {
  %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %seed, i32 %v)
  ret i32 %r
}

define i32 @baseline(i32 %v) "target-features"="-crc32" {
  %r = call i32 @checksum(i32 1, i32 %v)
  ret i32 %r
}

define i32 @capable(i32 %v) "target-features"="+crc32" {
  %r = call i32 @checksum(i32 2, i32 %v)
  ret i32 %r
}
