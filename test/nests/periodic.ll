; REQUIRES: llvm
; RUN: %clang -w -O3 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/periodic.c -o %t.ll
; RUN: %lli %t.ll >%t.expected
; RUN: opt -O3 -verify-each %t.ll | %lli | diff %t.expected -
; RUN: opt -O3 -verify-each -random-schedules=1 %t.ll | %lli | diff %t.expected -
; RUN: opt -O3 -verify-each -random-schedules=2 %t.ll | %lli | diff %t.expected -

; RUN: opt -O3 -disable-output -print-nests %t.ll 2>&1 | FileCheck %s
; CHECK-LABEL: in ring:
; CHECK-NOT:     [?]
; CHECK-LABEL: in chosen:
; CHECK-NOT:     [?]
; CHECK-LABEL: in torus:
; CHECK-NOT:     [?]
; CHECK-LABEL: in far:
; CHECK-NOT:     [?]
; CHECK-LABEL: in sizes:
; CHECK-NOT:     [?]
; CHECK-LABEL: in turned:

; No guard bets that one size is below another.
; CHECK-LABEL: in other_period:
; CHECK:         % h
; CHECK-LABEL: in below_zero:
; CHECK:         % w
