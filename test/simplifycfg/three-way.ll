; A switch on a three-way comparison becomes two branches on its operands.
; RUN: opt -S -passes='simplifycfg<no-speculate-blocks>' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-NOT: switch
; CHECK:     icmp slt i8 %x, %y
; CHECK:     icmp eq i8 %x, %y
define i32 @f(i8 %x, i8 %y) {
entry:
  %order = call i2 @llvm.scmp.i2.i8(i8 %x, i8 %y)
  switch i2 %order, label %join [ i2 -1, label %less  i2 0, label %equal ]
less:
  ret i32 1
equal:
  br label %join
join:
  %r = phi i32 [ 2, %equal ], [ 3, %entry ]
  ret i32 %r
}
