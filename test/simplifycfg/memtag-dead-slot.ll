; With memory tagging, a slot carries its tag only during its lifetime and any other load of it faults.
; A load that is guarded by the condition that started the lifetime must stay guarded.
; RUN: opt -S -verify-each -passes=simplifycfg %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; CHECK: call void @between()
; CHECK-NOT: load i32
; CHECK: br i1 %wanted

target triple = "aarch64-unknown-linux-android"
declare void @fill(ptr)
declare void @between()

define i32 @optional(i1 %wanted) sanitize_memtag "target-features"="+mte" {
entry:
  %slot = alloca i32, align 4
  br i1 %wanted, label %make, label %middle
make:
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @fill(ptr %slot)
  br label %middle
middle:
  call void @between() noduplicate
  br i1 %wanted, label %read, label %exit
read:
  %v = load i32, ptr %slot, align 4
  br label %exit
exit:
  %r = phi i32 [ %v, %read ], [ 0, %middle ]
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %r
}
