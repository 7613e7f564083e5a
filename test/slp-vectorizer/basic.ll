; RUN: opt -S -passes=slp-vectorizer -verify-each -verify-semantics -pass-remarks=slp -pass-remarks-missed=slp %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: opt -S -passes=slp-vectorizer -slp-threshold=50 %s | FileCheck %s --check-prefix=NONE

; NONE-NOT: <2 x

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @advance(
; CHECK-DAG:     [[AT:%.*]] = load <2 x double>, ptr %p, align 8
; CHECK-DAG:     [[SPEED:%.*]] = load <2 x double>, ptr %vx.at, align 8
; CHECK:         [[STEP:%.*]] = fmul <2 x double> [[SPEED]],
; CHECK-NEXT:    [[SUM:%.*]] = fadd <2 x double> [[AT]], [[STEP]]
; CHECK-NEXT:    store <2 x double> [[SUM]], ptr %p, align 8
; CHECK-NEXT:    ret void
; REMARK:      2 stores vectorised
define void @advance(ptr %p, double %dt) {
  %y.at = getelementptr i8, ptr %p, i64 8
  %vx.at = getelementptr i8, ptr %p, i64 16
  %vy.at = getelementptr i8, ptr %p, i64 24
  %x = load double, ptr %p
  %vx = load double, ptr %vx.at
  %dx = fmul nnan double %vx, %dt
  %x1 = fadd double %x, %dx
  store double %x1, ptr %p
  %y = load double, ptr %y.at
  %vy = load double, ptr %vy.at
  %dy = fmul double %dt, %vy
  %y1 = fadd double %dy, %y
  store double %y1, ptr %y.at
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK-NOT:     <2 x
; CHECK:         ret void
; REMARK:      2 stores not vectorised: another access (load)
define void @may_overlap(ptr %p, ptr %q) {
  %p1 = getelementptr i64, ptr %p, i64 1
  %q1 = getelementptr i64, ptr %q, i64 1
  %a = load i64, ptr %q
  store i64 %a, ptr %p
  %b = load i64, ptr %q1
  store i64 %b, ptr %p1
  ret void
}

; CHECK-LABEL: @mostly_scalar(
; CHECK-NOT:     <2 x
; CHECK:         ret void
; REMARK:      2 stores not vectorised: it would save -
define void @mostly_scalar(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d) {
  %p1 = getelementptr i64, ptr %p, i64 1
  %x = add i64 %a, %b
  %y = add i64 %c, %d
  store i64 %x, ptr %p
  store i64 %y, ptr %p1
  ret void
}
