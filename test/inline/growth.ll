; -inline-max-growth stops even alwaysinline from multiplying code.
; RUN: opt -S -verify-each -passes=always-inline -inline-max-growth=0 -pass-remarks-missed=inline %s 2>&1 | FileCheck %s
; CHECK: 'l3' is not inlined into 'top': the caller has reached the limit of -inline-max-growth

declare void @work()

define void @l1() alwaysinline {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define void @l2() alwaysinline {
  call void @l1()
  call void @l1()
  call void @l1()
  call void @l1()
  call void @l1()
  call void @l1()
  ret void
}

define void @l3() alwaysinline {
  call void @l2()
  call void @l2()
  call void @l2()
  call void @l2()
  call void @l2()
  call void @l2()
  ret void
}

define void @top() {
  call void @l3()
  ret void
}
