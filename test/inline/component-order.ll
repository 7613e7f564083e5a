; In a cycle through a call that stays, callees come first.
; RUN: opt -disable-output -passes=inline -pass-remarks=inline %s 2>&1 | FileCheck %s

; CHECK:      'inner' inlined into 'middle'
; CHECK-NEXT: 'middle' inlined into 'outer'

define void @outer() {
  call void @middle()
  ret void
}

define internal void @middle() {
  call void @inner()
  ret void
}

define internal void @inner() {
  call void @report()
  ret void
}

define void @report() noinline {
  call void @outer()
  ret void
}
