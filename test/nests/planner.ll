; LLVM's names run the planner with one step, and nest-opt with all.
; RUN: run() { opt -disable-output -verify-each -verify-semantics -mcpu=x86-64-v3 -pass-remarks=. -pass-remarks-missed=. %S/Inputs/nests.ll "$@"; }

; RUN: run -passes=loop-interchange -only-function=columns 2>&1 | FileCheck --check-prefix=INTERCHANGE %s
; INTERCHANGE: nest i: interchange j i; expected to run

; RUN: run -passes=loop-vectorize -only-function=diagonal 2>&1 | FileCheck --check-prefix=VECTORIZE %s
; VECTORIZE: nest j: vectorize j 8

; RUN: run -passes=loop-vectorize -force-vector-width=2 -force-vector-interleave=3 -only-function=columns 2>&1 \
; RUN:   | FileCheck --check-prefix=FORCED %s
; FORCED: nest j: vectorize j 2; unroll j 3

; RUN: run -passes=loop-vectorize -vectorize-loops=false 2>&1 | not FileCheck --check-prefix=ANY %s
; RUN: run -passes='loop-vectorize<vectorize-forced-only>' 2>&1 | not FileCheck --check-prefix=ANY %s
; ANY: remark:

; RUN: run -passes=loop-versioning 2>&1 | FileCheck --check-prefix=VERSION %s
; VERSION:     loop j has a copy for arrays that do not overlap
; VERSION-NOT: has a copy

; RUN: run -passes=nest-opt -only-function=columns 2>&1 | FileCheck --check-prefix=ALL %s
; ALL: nest i: {{.*}}vectorize i 8

; RUN: not opt -disable-output -passes=loop-vectorize -force-vector-width=3 %S/Inputs/nests.ll 2>&1 | FileCheck --check-prefix=WIDTH %s
; WIDTH: -force-vector-width takes a power of two
