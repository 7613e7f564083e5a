; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial>' -pass-remarks-missed=unswitch -pass-remarks=unswitch %s 2>&1 | FileCheck %s
; CHECK:      not unswitched: MemorySanitizer checks its branches
; CHECK-NEXT: not unswitched: its metadata forbids it
; CHECK-NEXT: not unswitched: it contains a convergent call

declare i1 @more(i32)
declare void @llvm.amdgcn.s.barrier()

define void @sanitized(i1 %flag) sanitize_memory {
entry:
  br label %loop
loop:
  %v = select i1 %flag, i32 1, i32 2
  %again = call i1 @more(i32 %v)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @only_forced(i1 %flag) {
entry:
  br label %loop
loop:
  %v = select i1 %flag, i32 1, i32 2
  %again = call i1 @more(i32 %v)
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @barrier(i1 %flag) {
entry:
  br label %loop
loop:
  %v = select i1 %flag, i32 1, i32 2
  call void @llvm.amdgcn.s.barrier()
  %again = call i1 @more(i32 %v)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.disable_nonforced"}
