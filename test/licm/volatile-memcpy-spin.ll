; A volatile memcpy is progress, so the inner loop may spin for ever and the division need not run
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
; CHECK-NOT: udiv
; CHECK: call void @llvm.memcpy
; CHECK: udiv
declare i1 @more(i32)

define void @f(ptr %device, ptr %frame, i32 %n, i32 %d) mustprogress {
entry:
  %idle = icmp eq i32 %d, 0
  br label %outer
outer:
  br label %spin
spin:
  call void @llvm.memcpy.p0.p0.i64(ptr %device, ptr %frame, i64 16, i1 true)
  br i1 %idle, label %spin, label %work
work:
  %q = udiv i32 %n, %d
  %c = call i1 @more(i32 %q)
  br i1 %c, label %outer, label %exit
exit:
  ret void
}
