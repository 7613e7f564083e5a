; Optforfuzzing asks that branches stay, as they are the fuzzer's signal
; RUN: opt -S -verify-each -passes=simplifycfg %s | FileCheck %s
; CHECK: br i1 %c
define i32 @f(i1 %c, i32 %x) optforfuzzing {
entry:
  br i1 %c, label %t, label %j
t:
  %y = add i32 %x, 1
  br label %j
j:
  %r = phi i32 [%y, %t], [%x, %entry]
  ret i32 %r
}
