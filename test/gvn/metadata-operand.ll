; RUN: opt -S -passes=gvn %s | FileCheck %s

; CHECK-LABEL: @same(
; CHECK: %a = call i1 @llvm.type.test
; CHECK-NEXT: call void @use(i1 %a, i1 %a)
define void @same(ptr %p) {
  %a = call i1 @llvm.type.test(ptr %p, metadata !"A")
  %b = call i1 @llvm.type.test(ptr %p, metadata !"A")
  call void @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @different(
; CHECK: call void @use(i1 %a, i1 %b)
define void @different(ptr %p) {
  %a = call i1 @llvm.type.test(ptr %p, metadata !"A")
  %b = call i1 @llvm.type.test(ptr %p, metadata !"B")
  call void @use(i1 %a, i1 %b)
  ret void
}

declare i1 @llvm.type.test(ptr, metadata)
declare void @use(i1, i1)
