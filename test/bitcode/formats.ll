; The output is bitcode unless -S or a name that ends in .ll asks for text.
; RUN: opt %s -o %t.bc
; RUN: not FileCheck %s --input-file=%t.bc
; RUN: opt %s > %t.out
; RUN: cmp %t.bc %t.out
; RUN: opt %t.bc -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll

; The input's format is told by its content, whatever its name.
; RUN: cat %t.bc > %t.misnamed.ll
; RUN: opt -S %t.misnamed.ll | FileCheck %s
; RUN: cat %s > %t.misnamed.bc
; RUN: opt -S %t.misnamed.bc | FileCheck %s

; Commands chain, at any number of workers.
; RUN: opt -j=1 < %s | opt -j=8 | opt -S | FileCheck %s

; RUN: opt -S -mtriple=wasm32 %t.bc | FileCheck %s --check-prefix=TRIPLE
; TRIPLE: target triple = "wasm32"

; RUN: not opt -S %S/Inputs/cut.bc 2>&1 | FileCheck %s --check-prefix=CUT
; CUT: error: {{.*}}cut.bc: invalid bitcode at byte {{[0-9]+}}: the file is cut short{{.*}} (written by "loopopt")

; CHECK:      define i32 @next(i32 %x) {
; CHECK-NEXT:   %y = add nsw i32 %x, 1
define i32 @next(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}
