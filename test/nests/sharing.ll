; REQUIRES: llvm
; RUN: %clang --target=x86_64-linux-gnu -march=znver4 -O3 -fno-discard-value-names -Xclang -disable-llvm-passes \
; RUN:   -S -emit-llvm %S/Inputs/sharing.c -o - | opt -S -passes='sroa,instcombine,simplifycfg,loop-rotate,instcombine' -o %t.ll
; RUN: printf 'function left_to_right\njam k 2\nfunction overlapping\nunroll k 2\nfunction skip_zeros\njam k 2\n' >steps
; RUN: opt -S -passes=nest-opt -schedule=steps -verify-each -verify-semantics %t.ll | FileCheck %s

; The first copy's store is dropped if the bounds keep the next load away from it.
; CHECK-LABEL: @left_to_right(
; CHECK:       nest.L3:
; CHECK:         [[FIRST:%.*]] = fsub float
; CHECK-NOT:     store
; CHECK:         fsub float [[FIRST]],
; CHECK-LABEL: @overlapping(
; CHECK:       nest.L2:
; CHECK:         fsub float
; CHECK-NEXT:    store float

; Copies share an inner loop where the data let all of them in.
; CHECK-LABEL: @skip_zeros(
; CHECK:       nest.L2:
; CHECK:         [[FIRST:%.*]] = call float @llvm.fmuladd.f32
; CHECK-NOT:     store
; CHECK:         call float @llvm.fmuladd.f32({{.*}}, float [[FIRST]])

; Fused, each vector would wait for parts of the last two stores.
; RUN: opt -O3 -disable-output -only-function=sweeps -print-schedule %t.ll 2>&1 | FileCheck --check-prefix=SWEEPS %s
; SWEEPS-NOT: fuse
; SWEEPS:     vectorize j
