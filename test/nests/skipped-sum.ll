; RUN: opt -run -passes=nest-opt -force-vector-width=4 -verify-each -verify-semantics %s 2>&1 | FileCheck %s --implicit-check-not=warning

; What the flags of a reduction promise says nothing of a start value that no trip has touched.
; CHECK: inf -inf
target triple = "x86_64-unknown-linux-gnu"

@format = constant [7 x i8] c"%g %g\0A\00"
@zeros = constant [16 x double] zeroinitializer

declare i32 @printf(ptr, ...)

define { double, double } @of_positives(ptr %a, double %sum.start, double %most.start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ %sum.start, %entry ], [ %sum.now, %loop ]
  %most = phi double [ %most.start, %entry ], [ %most.now, %loop ]
  %at = getelementptr inbounds double, ptr %a, i64 %i
  %x = load double, ptr %at
  %counts = fcmp ogt double %x, 0.0
  %added = fadd fast double %sum, %x
  %sum.now = select i1 %counts, double %added, double %sum
  %greater = call fast double @llvm.maxnum.f64(double %most, double %x)
  %most.now = select i1 %counts, double %greater, double %most
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 16
  br i1 %done, label %exit, label %loop
exit:
  %first = insertvalue { double, double } poison, double %sum.now, 0
  %both = insertvalue { double, double } %first, double %most.now, 1
  ret { double, double } %both
}

define i32 @main() {
  %both = call { double, double } @of_positives(ptr @zeros, double 0x7FF0000000000000, double 0xFFF0000000000000)
  %sum = extractvalue { double, double } %both, 0
  %most = extractvalue { double, double } %both, 1
  call i32 (ptr, ...) @printf(ptr @format, double %sum, double %most)
  ret i32 0
}
