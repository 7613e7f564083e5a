; RUN: run() { opt -S -verify-each -verify-semantics -passes='nest-opt<pragmas>' -schedule=steps %S/Inputs/nests.ll "$@"; }

; RUN: printf 'function transpose\ntile i 4\njam i 2\nvectorize L2 4\n' >steps
; RUN: run -print-schedule=printed | FileCheck %s
; RUN: FileCheck --check-prefix=PRINTED %s <printed
; CHECK-LABEL: define void @transpose(
; CHECK:         load <4 x i32>
; CHECK-LABEL: define void @diagonal(
; CHECK-NOT:     x i32>
; PRINTED:      function transpose
; PRINTED-NEXT: nest i
; PRINTED-NEXT:   tile i 4

; RUN: printf 'function diagonal\n\n# comment\ninterchange i j\n' >steps
; RUN: if run -o out 2>error; then false; fi; FileCheck --check-prefix=REFUSED %s <error
; RUN: not cat out
; REFUSED: steps:4: cannot interchange i j: the store to a[i][j] comes before the load of a[i - 1][j + 1], at distance (i: 1, j: -1)

; RUN: printf 'function transpos\nreverse i\n' >steps
; RUN: if run 2>error; then false; fi; FileCheck --check-prefix=FUNCTION %s <error
; RUN: run -schedule-skip-absent -o out
; FUNCTION: steps:1: the input has no function 'transpos'; did you mean 'transpose'?

; RUN: printf 'function transpose\ntile i 4\nreverse i.tiel\n' >steps
; RUN: if run 2>error; then false; fi; FileCheck --check-prefix=LOOP %s <error
; LOOP: steps:3: {{.*}}no loop i.tiel; did you mean 'i.tile'?

; RUN: printf 'function transpose\nreverse i\n' >steps
; RUN: not opt -passes=dce -schedule=steps -disable-output %S/Inputs/nests.ll 2>&1 | FileCheck --check-prefix=UNSEEN %s
; UNSEEN: steps:1: no nest pass has seen function transpose

; A nest without steps stays as it is.
; RUN: printf 'function columns\nnest i\n' >steps
; RUN: opt -S -schedule=steps -only-function=columns %S/Inputs/nests.ll | FileCheck --check-prefix=KEPT %s
; KEPT:     define void @columns(
; KEPT-NOT: nest.
