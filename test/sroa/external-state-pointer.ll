; Memcpy carries a pointer's external state (a capability tag), and an integer load and store do not
; RUN: opt -S -verify-each -passes=sroa %s | FileCheck %s
; CHECK-NOT: load i64
target datalayout = "e-p:32:32-pe200:64:64:64:32"

define void @copy(ptr %to, ptr %from) {
  %held = alloca ptr addrspace(200), align 8
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %held, ptr align 8 %from, i32 8, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %held, i32 8, i1 false)
  ret void
}
