; RUN: opt -S -passes=instcombine -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @put_together_again(
; CHECK:         [[WHOLE:%.*]] = phi { i32, i8 } [ %a, %entry ], [ %b, %other ]
; CHECK-NEXT:    ret { i32, i8 } [[WHOLE]]
define { i32, i8 } @put_together_again({ i32, i8 } %a, { i32, i8 } %b, i1 %c) {
entry:
  %a0 = extractvalue { i32, i8 } %a, 0
  %a1 = extractvalue { i32, i8 } %a, 1
  br i1 %c, label %other, label %join
other:
  %b0 = extractvalue { i32, i8 } %b, 0
  %b1 = extractvalue { i32, i8 } %b, 1
  br label %join
join:
  %x = phi i32 [ %a0, %entry ], [ %b0, %other ]
  %y = phi i8 [ %b1, %other ], [ %a1, %entry ]
  %half = insertvalue { i32, i8 } poison, i32 %x, 0
  %whole = insertvalue { i32, i8 } %half, i8 %y, 1
  ret { i32, i8 } %whole
}

; CHECK-LABEL: @from_two_sources(
; CHECK:         insertvalue { i32, i8 } {{%.*}}, i8 %y, 1
define { i32, i8 } @from_two_sources({ i32, i8 } %a, { i32, i8 } %b) {
  %x = extractvalue { i32, i8 } %a, 0
  %y = extractvalue { i32, i8 } %b, 1
  %half = insertvalue { i32, i8 } poison, i32 %x, 0
  %whole = insertvalue { i32, i8 } %half, i8 %y, 1
  ret { i32, i8 } %whole
}

; CHECK-LABEL: @constant_factor_first(
; CHECK-NEXT:    icmp ugt i8 %n, 15
define i1 @constant_factor_first(i8 %n) {
  %product = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 16, i8 %n)
  %wrapped = extractvalue { i8, i1 } %product, 1
  ret i1 %wrapped
}

; CHECK-LABEL: @unwrapped(
; CHECK-NEXT:    load i8, ptr %p
define i8 @unwrapped(ptr %p, i1 %none) {
  %item = select i1 %none, ptr null, ptr %p
  %x = load i8, ptr %item
  ret i8 %x
}
