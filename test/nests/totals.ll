; REQUIRES: llvm
; RUN: %clang -O3 -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/totals.c -o %t.ll
; RUN: %lli %t.ll >%t.expected
; RUN: opt -S -O3 -force-vector-width=16 -verify-each %t.ll -o %t.vector.ll
; RUN: %lli %t.vector.ll | diff %t.expected -
; RUN: FileCheck %s --input-file=%t.vector.ll

; CHECK-LABEL: @parity(
; CHECK:         xor <16 x i8>
; CHECK-LABEL: @greatest(
; CHECK:         @llvm.umax.v16i8
; CHECK-LABEL: @least(
; CHECK:         @llvm.umin.v16i8
; CHECK-LABEL: @range(
; CHECK-DAG:     @llvm.umin.v16i8
; CHECK-DAG:     @llvm.umax.v16i8
; CHECK-LABEL: @fade(
; CHECK:         udiv <16 x i16>
; CHECK-LABEL: @shift(
; CHECK:         lshr <16 x i8>
