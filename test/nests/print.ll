; RUN: opt -disable-output -passes='print<nests>' %S/Inputs/nests.ll 2>&1 | FileCheck --match-full-lines %s
; RUN: opt -disable-output -passes=nest-opt -print-nests %S/Inputs/nests.ll 2>&1 | FileCheck --match-full-lines %s
; RUN: opt -disable-output -passes='print<nests>' %s 2>&1 | FileCheck --check-prefix=OBSTACLE %s

; CHECK:      nest i in transpose:
; CHECK-NEXT:   for i = 0 to n - 1
; CHECK-NEXT:     for j = 0 to n - 1
; CHECK-NEXT:       b[j][i] = a[i][j]
; CHECK-NEXT:   strides, in cells:
; CHECK-NEXT:     a[i][j]  i: 64, j: 1
; CHECK-NEXT:     b[j][i]  i: 1, j: 64
; CHECK-NEXT:   assumed:
; CHECK-NEXT:     n >= 1
; CHECK-NEXT:     n <= 64
; CHECK-NEXT:     a and b do not overlap
; CHECK-NEXT: nest i in diagonal:
; CHECK:        dependences:
; CHECK-NEXT:     i carries: the store to a[i][j] comes before the load of a[i - 1][j + 1], at distance (i: 1, j: -1)
; CHECK-NEXT:   assumed:

declare void @effect()

; OBSTACLE: nest i in calls is not raised: a call of effect may have effects
define void @calls(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @effect()
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

; OBSTACLE: nest L1 in list is not raised: the number of trips is not known when the loop starts
define void @list(ptr %head) {
entry:
  br label %loop

loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done

done:
  ret void
}
