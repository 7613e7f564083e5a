; RUN: opt -S -passes=unit-stride,unit-stride %s | FileCheck %s
; RUN: opt -disable-output -passes='unit-stride<max-size=3>' -pass-remarks-missed=unit-stride %s 2>&1 | FileCheck %s --check-prefix=LARGE
; RUN: opt -disable-output -O1 -pass-remarks=unit-stride %s 2>&1 | FileCheck %s --check-prefix=PRESET

; LARGE: not versioned: 9 instructions are more than 3
; PRESET: versioned loop %loop on s == 1

; CHECK-LABEL: define i64 @sum(
; CHECK:         %is.unit = icmp eq i64 %s, 1
; CHECK-NEXT:    [[UNIT:%.*]] = freeze i1 %is.unit
; CHECK-NEXT:    br i1 [[UNIT]], label %loop.ph.unit, label %loop.ph
; CHECK-DAG:     %at = mul i64 %i, %s
; CHECK-DAG:     %at.unit = mul i64 %i.unit, 1
; CHECK-NOT:     freeze
define i64 @sum(ptr %a, i64 %n, i64 %s) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = mul i64 %i, %s
  %p = getelementptr i64, ptr %a, i64 %at
  %x = load i64, ptr %p
  %more = add i64 %sum, %x
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret i64 %more
}
