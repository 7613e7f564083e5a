; A target intrinsic has its attributes whether or not the text repeats them, and this barrier is convergent
; RUN: opt -S -verify-each -passes=simplifycfg %s | FileCheck %s
; CHECK: call void @llvm.amdgcn.s.barrier()
; CHECK-NOT: call void @llvm.amdgcn.s.barrier()
target triple = "amdgcn-amd-amdhsa"
declare void @llvm.amdgcn.s.barrier()

define void @f(i1 %leader, ptr %p) convergent {
entry:
  br i1 %leader, label %fill, label %meet
fill:
  store volatile i32 1, ptr %p
  br label %meet
meet:
  %filled = phi i1 [ true, %fill ], [ false, %entry ]
  call void @llvm.amdgcn.s.barrier()
  br i1 %filled, label %done, label %read
read:
  %v = load volatile i32, ptr %p
  br label %done
done:
  ret void
}
