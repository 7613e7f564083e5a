; REQUIRES: llvm
; RUN: %clang -O3 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/corners.c -o %t.ll

; RUN: printf 'function size_in_window\njam r 2\nvectorize i 4\n' >steps
; RUN: opt -schedule=steps %t.ll | %lli | FileCheck --check-prefix=WINDOW %s
; WINDOW: 40 39 4

; RUN: printf 'function promised\nexpand i\nreverse k\n' >steps
; RUN: not opt -schedule=steps -disable-output %t.ll 2>&1 | FileCheck --check-prefix=PROMISED %s
; PROMISED: steps:3: cannot reverse k:
