; opt takes the place of LLVM's between clang and llc.
; REQUIRES: llvm, system-linux

; RUN: %clang -O2 -Xclang -disable-llvm-passes -c -emit-llvm %S/Inputs/primes.c -o - | opt -O2 | %llc -relocation-model=pic -o %t.s
; RUN: %clang %t.s -o %t.exe
; RUN: %t.exe | FileCheck %s

; The same with debug information and a ThinLTO summary, for each tool that takes the result.
; RUN: %clang -O2 -g -Xclang -disable-llvm-passes -c -flto=thin %S/Inputs/primes.c -o - | opt -O3 -o %t.bc
; RUN: %lli %t.bc | FileCheck %s
; RUN: %clang %t.bc -o %t.exe
; RUN: %t.exe | FileCheck %s
; RUN: %llvm-link %t.bc | %llvm-opt -O1 | %lli | FileCheck %s
; RUN: %llvm-dis %t.bc -o - | FileCheck %s --check-prefix=IR --implicit-check-not=@is_prime

; CHECK: 168 primes, the first four add up to 17, all to 76127

; IR: define {{.*}} @main(
; IR: #dbg_
