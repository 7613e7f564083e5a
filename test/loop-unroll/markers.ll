; Loops that no option makes the pass copy.
; RUN: opt -S -verify-each -passes='loop-unroll<runtime>' -unroll-count=2 -pass-remarks-missed=loop-unroll %s 2>%t | FileCheck %s
; RUN: FileCheck %s --input-file=%t --check-prefix=WHY
; CHECK-NOT: .1:
; WHY: not unrolled: it unwinds to a statepoint's landing pad
; WHY: not unrolled: a token defined in it is used outside
; WHY: not unrolled: its metadata forbids that

declare void @poll()
declare i1 @more()
declare i32 @personality(...)

define void @statepoint() gc "statepoint-example" personality ptr @personality {
entry:
  br label %loop
loop:
  invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      to label %latch unwind label %pad
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
pad:
  landingpad token cleanup
  ret void
exit:
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.handle()
declare void @llvm.dx.touch(target("dx.RawBuffer", i32, 1, 0))

define void @handle() {
entry:
  br label %loop
loop:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.handle()
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.dx.touch(target("dx.RawBuffer", i32, 1, 0) %buffer)
  ret void
}

define void @vectorised() {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.isvectorized", i32 1}
