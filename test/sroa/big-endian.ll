; RUN: opt -S -passes='sroa,instsimplify' -verify-each %s | FileCheck %s

target datalayout = "E"

; CHECK: ret i8 1
define i8 @first_byte() {
  %v = alloca i16
  store i16 258, ptr %v
  %r = load i8, ptr %v
  ret i8 %r
}
