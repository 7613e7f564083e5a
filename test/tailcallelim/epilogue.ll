; A loop runs what follows the recursive call ahead of it.
; RUN: opt -S -passes=tailcallelim -verify-each -verify-semantics %s | FileCheck %s
; RUN: opt -passes=tailcallelim -run %s

@last = global i8 0

declare void @exit(i32)

define i8 @peek() speculatable nounwind willreturn memory(read) {
  %v = load i8, ptr @last
  ret i8 %v
}

; Each level reads what the deepest has stored.
; CHECK-LABEL: define i8 @reads_afterwards(
; CHECK:         %rest = call i8 @reads_afterwards(i8 %less)
; CHECK-NEXT:    %seen = tail call i8 @peek()
define i8 @reads_afterwards(i8 %n) {
entry:
  %deepest = icmp eq i8 %n, 0
  br i1 %deepest, label %done, label %again
again:
  %less = add i8 %n, -1
  %rest = call i8 @reads_afterwards(i8 %less)
  %seen = call i8 @peek()
  %sum = add i8 %rest, %seen
  ret i8 %sum
done:
  store i8 5, ptr @last
  ret i8 0
}

; The count is poison for an x of 0, with which no call returns.
; CHECK-LABEL: define i8 @may_not_return(
; CHECK:       tailrecurse:
; CHECK:         %zeros = call i8 @llvm.cttz.i8(i8 %x, i1 true)
define i8 @may_not_return(i8 %n, i8 %x) {
entry:
  %deepest = icmp eq i8 %n, 0
  br i1 %deepest, label %check, label %again
again:
  %less = add i8 %n, -1
  %rest = call i8 @may_not_return(i8 %less, i8 %x)
  %zeros = call noundef i8 @llvm.cttz.i8(i8 %x, i1 true)
  %sum = add i8 %rest, %zeros
  ret i8 %sum
check:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %stop, label %done
stop:
  call void @exit(i32 0)
  unreachable
done:
  ret i8 0
}

define i32 @main() {
  %sum = call i8 @reads_afterwards(i8 3)
  %wrong = icmp ne i8 %sum, 15
  %status = zext i1 %wrong to i32
  ret i32 %status
}
