; The example schedules fit the benchmark's kernels. C++ functions go by the names that their source gives them.
; REQUIRES: llvm
; RUN: run() { %clang -w -O3 -I%S/../bench/kernels -Xclang -disable-llvm-passes -S -emit-llvm %S/../bench/kernels/$1 -o - \
; RUN:   | opt -schedule=%S/../../examples/schedules/$2.schedule -only-function=$3 -print-schedule=- -disable-output; }
; RUN: run everyday/arrays.c matmul matmul | FileCheck %s
; RUN: run everyday/containers.cpp class-multiply _Z8multiplyRK6MatrixS1_RS_ | FileCheck %s
; RUN: run dense/algebra.c crout crout | FileCheck %s

; CHECK: vectorize L{{[12]}}
