; A new order that only suits the caches is kept from arrays that fit them. One that saves work serves all sizes.
; REQUIRES: llvm
; RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -fno-discard-value-names -Xclang -disable-llvm-passes \
; RUN:   -S -emit-llvm %S/Inputs/small.c -o %t.ll
; RUN: opt -S -O3 -verify-each %t.ll -o %t.planned -print-schedule=%t.schedule
; RUN: FileCheck %s --input-file=%t.schedule
; RUN: opt -S -schedule=%t.schedule %t.ll | cmp - %t.planned

; CHECK:     function eliminate
; CHECK:       interchange
; CHECK:       require n >= 90
; CHECK:     function product
; CHECK-NOT:   require
