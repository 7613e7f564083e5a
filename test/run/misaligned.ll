; RUN: opt -run %s 2>&1 | FileCheck %s --implicit-check-not=warning

; CHECK:      warning: undefined behaviour: write at offset 1 of %packed, which is not aligned to 4
; CHECK-NEXT:   in @main: store i32 0, ptr %field, align 4
define i32 @main() {
  %packed = alloca <{ i8, i32 }>
  %field = getelementptr i8, ptr %packed, i64 1
  store i32 0, ptr %field
  %status = load i32, ptr %field
  ret i32 %status
}
