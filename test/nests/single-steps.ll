; REQUIRES: llvm
; RUN: %clang --target=x86_64-linux-gnu -march=x86-64-v3 -O1 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm \
; RUN:   %S/Inputs/single-steps.c -o - | opt -passes=sroa,instcombine,simplifycfg,loop-rotate,instcombine -o %t.bc
; RUN: run() { opt -disable-output -verify-each -verify-semantics -pass-remarks=. -passes=$1 -only-function=$2 %t.bc 2>&1; }

; RUN: run loop-fusion fusion | FileCheck --check-prefix=FUSION %s
; FUSION: nest i: fuse i j; expected

; RUN: run loop-distribute distribute | FileCheck --check-prefix=DISTRIBUTE %s
; DISTRIBUTE: nest i: distribute i; expected

; RUN: run loop-unroll-and-jam jam | FileCheck --check-prefix=JAM %s
; JAM: nest i: jam i {{[0-9]+}}; expected

; RUN: run loop-tile tile | FileCheck --check-prefix=TILE %s
; TILE: nest i: tile j {{[0-9]+}}; interchange i j.tile
