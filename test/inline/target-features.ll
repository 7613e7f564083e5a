; A callee that needs a CPU feature cannot be compiled inside a caller that lacks it,
; so that call stays. A caller with the same features takes the body.
; REQUIRES: llvm, x86_64
; RUN: opt -S -verify-each -passes=inline -inline-threshold=10000 %s -o %t.ll
; RUN: %clang -w -c %t.ll -o %t.o
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@baseline(
; CHECK: call i32 @checksum(
; CHECK-LABEL: define {{.*}}@capable(
; CHECK-NOT: call i32 @checksum(

target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.x86.sse42.crc32.32.32(i32, i32)

define i32 @checksum(i32 %seed, i32 %v) "target-features"="+crc32" {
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
