; RUN: opt -S -verify-each -passes=simplifycfg %s | FileCheck %s
declare i1 @test()
declare void @wave() convergent

; The loaded pointer is readable only on the side that loads it.
; CHECK-LABEL: @chained(
; CHECK:       some:
; CHECK:         %held = load
define i64 @chained(i1 %present, ptr align 8 dereferenceable(8) %option) {
entry:
  br i1 %present, label %some, label %join
some:
  %box = load ptr, ptr %option, align 8, !dereferenceable !{i64 8}, !align !{i64 8}
  %held = load i64, ptr %box, align 8
  br label %join
join:
  %r = phi i64 [ %held, %some ], [ -1, %entry ]
  ret i64 %r
}

; A loop's token stays the first convergent call of its block.
; CHECK-LABEL: @once(
; CHECK:       loop:
; CHECK-NEXT:    %trip = call token
define void @once() convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @wave() [ "convergencectrl"(token %trip) ]
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; One latch for both would let the outer loop inherit the promise to end.
; CHECK-LABEL: @spins(
; CHECK:       latch:
; CHECK-NEXT:    br label %outer{{$}}
define void @spins() {
entry:
  br label %outer
outer:
  call i1 @test()
  br label %inner
inner:
  %again = call i1 @test()
  br i1 %again, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer
}

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
