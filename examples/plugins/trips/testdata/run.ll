; REQUIRES: llvm
; RUN: opt -S -passes=count-trips %S/nest.ll | %lli | FileCheck %s

; CHECK:      main %outer: 1 entries, 3 trips
; CHECK-NEXT: main %inner: 3 entries, 15 trips
