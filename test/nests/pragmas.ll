; REQUIRES: llvm
; RUN: %clang --target=x86_64-linux-gnu -O1 -fopenmp-simd -gline-tables-only -fno-discard-value-names \
; RUN:   -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/pragmas.c -o %t.ll
; RUN: opt -O2 -S -verify-each -pass-remarks='nest|unroll' %t.ll -o %t.out 2>&1 | FileCheck %s
; RUN: FileCheck --check-prefix=OFF %s <%t.out

; CHECK:     pragmas.c:5:3: nest i: vectorize i 2; unroll i 3
; CHECK-NOT: pragmas.c:10:3: nest
; CHECK:     pragmas.c:15:3: nest i: jam i 3; vectorize j 4
; CHECK:     pragmas.c:20:3: nest i: distribute i; vectorize i.2 4
; CHECK:     pragmas.c:24:1: nest {{.*}}: vectorize {{.*}} 4
; CHECK:     warning: {{.*}}pragmas.c:30:3: cannot vectorize this loop as its pragma asks: the store to y[i + 1] at
; CHECK:     warning: {{.*}}pragmas.c:35:3: cannot jam this loop as its pragma asks: {{.*}} at distance (i: 1, j: -1)
; CHECK:     pragmas.c:40:3: nest i: vectorize i 4
; CHECK:     pragmas.c:40:3: unrolled loop by a factor of 2

; OFF-LABEL: define {{.*}} @off(
; OFF-NOT:     x float>
; OFF-LABEL: define {{.*}} @jam(
