; RUN: opt -disable-output -debug-pass-manager -passes='cgscc(function<no-rerun>(dce),inline,function<no-rerun>(sink))' %s 2>&1 | FileCheck %s

; CHECK-NOT: sink on leaf
; CHECK:     dce on leaf
; CHECK-NOT: sink on leaf
; CHECK:     sink on caller

define void @leaf() {
  ret void
}

define void @caller() {
  call void @leaf()
  ret void
}
