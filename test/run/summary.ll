; RUN: opt -disable-output -passes=instsimplify -verify-semantics %s 2>&1 | FileCheck %s

; CHECK:      verify-semantics: 3 functions changed: 1 checked, 1 inconclusive, 1 skipped
; CHECK-NEXT:   1 inconclusive: the old body ran into a limit (@endless)
; CHECK-NEXT:   1 skipped: not supported: scalable vectors (@scalable)

define i32 @checked(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}

define void @endless(i32 %x) {
  %y = add i32 %x, 0
  br label %spin
spin:
  br label %spin
}

define <vscale x 2 x i32> @scalable(<vscale x 2 x i32> %x) {
  %y = add <vscale x 2 x i32> %x, zeroinitializer
  ret <vscale x 2 x i32> %y
}

define i32 @unchanged(i32 %x) {
  ret i32 %x
}
