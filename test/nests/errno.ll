; Calls that can give errno one value only may change their order. None is added or dropped.
; REQUIRES: llvm
; RUN: %clang -w -O3 -fmath-errno -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/errno.c -o %t.ll
; RUN: %lli %t.ll >%t.expected
; RUN: opt -O3 -verify-each %t.ll | %lli | diff %t.expected -
; RUN: opt -O3 -verify-each -random-schedules=1 %t.ll | %lli | diff %t.expected -

; RUN: printf 'function layer\nvectorize j 4\njam j 2\nfunction unused\nvectorize j 4\nfunction some\njam j 3\n' >steps
; RUN: opt -schedule=steps -verify-each %t.ll | %lli | diff %t.expected -

; RUN: printf 'function some\nvectorize j 4\n' >steps
; RUN: not opt -schedule=steps -disable-output %t.ll 2>&1 | FileCheck --check-prefix=SOME %s
; SOME: a call runs in some trips only

; RUN: opt -O3 -disable-output -pass-remarks-missed=nest %t.ll 2>&1 | FileCheck %s
; CHECK: calls of exp and sqrt may leave different values in errno
; CHECK: a call may set errno, and an access may be to that
