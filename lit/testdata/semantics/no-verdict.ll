; A command that compares nothing fails, unless it is told to accept that.
; RUN: opt -disable-output -passes=dce %s
; RUN: not opt -disable-output -passes=dce -verify-semantics-max-steps=1 %s 2>&1 | FileCheck %s
; RUN: opt -disable-output -passes=dce -verify-semantics-max-steps=1 -verify-semantics-strict=false %s
; CHECK: compared nothing
define i32 @f(i32 %x) {
  %unused = add i32 %x, 1
  ret i32 %x
}
