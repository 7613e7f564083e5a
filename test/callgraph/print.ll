; RUN: opt -disable-output -passes=print-callgraph %s 2>&1 | FileCheck %s

; CHECK:      Call graph node <<null function>><<{{.*}}>>  #uses=0
; CHECK-NEXT:   CS<None> calls function 'puts'
; CHECK-NEXT:   CS<None> calls function 'main'
; CHECK-EMPTY:
; CHECK-NEXT: Call graph node for function: 'helper'<<{{.*}}>>  #uses=1
; CHECK-NEXT:   CS<{{0x.*}}> calls function 'puts'
; CHECK-EMPTY:
; CHECK-NEXT: Call graph node for function: 'main'<<{{.*}}>>  #uses=1
; CHECK-NEXT:   CS<{{0x.*}}> calls function 'helper'
; CHECK-NEXT:   CS<{{0x.*}}> calls external node
; CHECK-EMPTY:
; CHECK-NEXT: Call graph node for function: 'puts'<<{{.*}}>>  #uses=2
; CHECK-NEXT:   CS<None> calls external node

declare void @puts()

define void @main(ptr %f) {
  call void @helper()
  call void %f()
  ret void
}

define internal void @helper() {
  call void @puts()
  ret void
}
