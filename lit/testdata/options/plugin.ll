; The pipeline comes from Options.Plugins, and -S from Options.OptArgs.
; RUN: opt -passes=demo %s -o relative.ll
; RUN: FileCheck %s --input-file=relative.ll

; CHECK: define void @f()
define void @f() {
  ret void
}
