; A store that the loop may never reach is written back only to an object that is still alive.
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
declare noalias dereferenceable(8) align 8 ptr @make()
declare void @free(ptr captures(none))
declare i1 @test() nounwind willreturn memory(inaccessiblemem: readwrite)

; CHECK-LABEL: @live_slot(
; CHECK:       exit:
; CHECK:         store i64
define i64 @live_slot(i1 %c) {
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %loop
loop:
  br i1 %c, label %rare, label %latch
rare:
  store i64 1, ptr %slot
  br label %latch
latch:
  %more = call i1 @test()
  br i1 %more, label %loop, label %exit
exit:
  %r = load i64, ptr %slot
  ret i64 %r
}

; CHECK-LABEL: @dead_slot(
; CHECK:       rare:
; CHECK-NEXT:    store i64 1
define void @dead_slot(i1 %c) {
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %loop
loop:
  br i1 %c, label %rare, label %latch
rare:
  store i64 1, ptr %slot
  br label %latch
latch:
  %more = call i1 @test()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed(
; CHECK:       rare:
; CHECK-NEXT:    store i64 1
define void @freed(i1 %c) {
  %cell = call ptr @make()
  call void @free(ptr %cell)
  br label %loop
loop:
  br i1 %c, label %rare, label %latch
rare:
  store i64 1, ptr %cell
  br label %latch
latch:
  %more = call i1 @test()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
