; REQUIRES: llvm
; RUN: %clang -O3 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/walks.c -o %t.ll
; RUN: %lli %t.ll >%t.expected
; RUN: opt -O3 -verify-each %t.ll | %lli | diff %t.expected -
; RUN: opt -O3 -verify-each -random-schedules=1 %t.ll | %lli | diff %t.expected -
; RUN: opt -O3 -verify-each -random-schedules=2 %t.ll | %lli | diff %t.expected -

; Both loops are raised. Bounds and strides hold the distance of two pointers, and no address.
; RUN: opt -O3 -disable-output -print-nests %t.ll 2>&1 | FileCheck %s
; CHECK:      in below:
; CHECK-NEXT:   for y = 0 to {{[a-z_0-9]+$}}
; CHECK:      in until:
; CHECK-NEXT:   for
; CHECK-NEXT:     sum = 0
; CHECK:      in hop:
; CHECK-NEXT:   for
; CHECK-NEXT:     sum = 0
; CHECK:      in back:
; CHECK-NEXT:   for
; CHECK-NEXT:     sum = 0
; CHECK:      in bytes:
; CHECK-NEXT:   for {{[a-z]+}} = 0 to {{[a-z_0-9]+}} - 1{{$}}
; CHECK:      in distance:
; CHECK:        a[i][j]  j: 1, i: {{[a-z_0-9]+$}}

; The test that lets the inner loop start is about the same distance as its bound.
; CHECK:      in guarded:
; CHECK-NEXT:   for j =
; CHECK-NEXT:     for p =
