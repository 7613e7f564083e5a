; The printers have LLVM's shape. Irreducible and unreachable cycles are no loops.
; RUN: opt -disable-output -passes='print<domtree>,print<domfrontier>,print<loops>,verify<domtree>,verify<loops>' %s 2>&1 | FileCheck %s

; CHECK:      DominatorTree for function: f
; CHECK:        [1] %entry {{.*}} [0]
; CHECK-NEXT:     [2] %outer {{.*}} [1]
; CHECK-NEXT:       [3] %"in ner" {{.*}} [2]
; CHECK-NEXT:         [4] %latch {{.*}} [3]
; CHECK-NEXT:           [5] %0 {{.*}} [4]
; CHECK-DAG:              [6] %a {{.*}} [5]
; CHECK-DAG:              [6] %b {{.*}} [5]
; CHECK:      Roots: %entry
; CHECK-NEXT: DominanceFrontier for function: f
; CHECK:        DomFrontier for BB %"in ner" is: %outer %"in ner"
; CHECK:        DomFrontier for BB %a is: %b
; CHECK-NOT:  %dead
; CHECK:      Loop info for function 'f':
; CHECK-NEXT: Loop at depth 1 containing: %outer<header>,%"in ner",%latch<latch><exiting>
; CHECK-NEXT:     Loop at depth 2 containing: %"in ner"<header><latch><exiting>
; CHECK-NOT:  Loop

define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br label %"in ner"
"in ner":
  br i1 %c, label %"in ner", label %latch
latch:
  br i1 %c, label %outer, label %0
0:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br label %a
dead:
  br i1 %c, label %dead, label %latch
}
