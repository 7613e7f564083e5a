; The convergent calls of a function all have tokens, or none has.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s

declare void @wave() convergent
declare void @work()

define void @plain() convergent {
  call void @wave()
  ret void
}

define void @anchored() {
  %t = call token @llvm.experimental.convergence.anchor()
  call void @wave() [ "convergencectrl"(token %t) ]
  ret void
}

define void @branches(i1 %c) {
  br i1 %c, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

; The entry token stays first.
; CHECK-LABEL: define void @with_tokens(
; CHECK-NEXT:    @llvm.experimental.convergence.entry()
; CHECK-NEXT:    br i1 %c
; CHECK:         @llvm.experimental.convergence.anchor()
; CHECK:         call void @plain()
define void @with_tokens(i1 %c) convergent {
  call void @branches(i1 %c)
  call void @anchored()
  %t = call token @llvm.experimental.convergence.entry()
  call void @plain() [ "convergencectrl"(token %t) ]
  ret void
}

; CHECK-LABEL: define void @without_tokens(
; CHECK-NEXT:    call void @anchored()
; CHECK-NEXT:    call void @wave()
define void @without_tokens() convergent {
  call void @anchored()
  call void @plain()
  ret void
}
