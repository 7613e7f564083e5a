; REQUIRES: llvm
; RUN: compile() { %clang --target=x86_64-linux-gnu -w -O3 -ffreestanding -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/groups.c "$@"; }
; RUN: compile -march=znver5 -o %t.wide.ll && compile -march=x86-64-v3 -o %t.plain.ll && compile -march=x86-64 -o %t.narrow.ll
; RUN: opt -run -passes=mem2reg %t.plain.ll >%t.expected
; RUN: opt -run -O3 -verify-each %t.wide.ll | diff %t.expected -
; RUN: opt -run -O3 -verify-each %t.plain.ll | diff %t.expected -
; RUN: opt -run -O3 -verify-each %t.narrow.ll | diff %t.expected -

; Cells that only move take one shuffle, whose source has a power of two of lanes.
; RUN: opt -O3 -S %t.plain.ll | FileCheck %s
; CHECK-LABEL: @gain(
; CHECK:         shufflevector <64 x i16> {{.*}} <64 x i32> <i32 64, i32 2, i32 1, i32 0, i32 65, i32 5, i32 4, i32 3,
; CHECK-LABEL: @lose(
; CHECK:         shufflevector <64 x i16> {{.*}} <48 x i32> <i32 3, i32 1, i32 0, i32 7, i32 5, i32 4,
; CHECK-LABEL: @pad(
; CHECK:         shufflevector <32 x i16> {{.*}} <48 x i32> <i32 1, i32 32, i32 0, i32 3, i32 33, i32 2,
; CHECK-LABEL: @sum_fours(
; CHECK:         load <16 x double>

; SSE2 can unpack, though it cannot shuffle bytes.
; RUN: opt -O3 -S %t.narrow.ll | FileCheck --check-prefix=NARROW %s
; NARROW-LABEL: @fan_out(
; NARROW:         store <32 x i16>

; A lone sum gets the accumulators that a long run needs.
; RUN: opt -O3 -print-schedule -disable-output %t.wide.ll 2>&1 | FileCheck --check-prefix=SUM %s
; SUM-LABEL: function total
; SUM:         vectorize L1 16
; SUM-NEXT:    unroll L1 4
