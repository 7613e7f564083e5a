; RUN: opt -S -passes=irce,irce -verify-each -verify-semantics -pass-remarks=irce -pass-remarks-missed=irce %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t
; RUN: opt -S -passes='irce<only-fatal>' %s | FileCheck --check-prefix=FATAL %s
; RUN: opt -disable-output -passes='irce<max-size=3>' -pass-remarks-missed=irce %s 2>&1 | FileCheck --check-prefix=LARGE %s

; LARGE: the loop has 8 instructions, and the limit is 3

declare void @panic(i8) noreturn
declare void @use(i8)
declare void @barrier() convergent

; What follows the main loop is sure to fail, and so is no loop.
; REMARK: split the loop, whose main part makes 1 fewer checks in each trip
; CHECK-LABEL: @fill(
; CHECK:         @llvm.umin.i8(
; CHECK:       loop.main:
; CHECK-NOT:     %len
; CHECK:         label %loop.main,
; CHECK:         icmp ult i8 {{.*}}, %len
; CHECK-NOT:     br i1 {{.*}} label %loop,
; FATAL-LABEL: @fill(
; FATAL:       loop.main:
define void @fill(ptr %a, i8 %len, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i8 %i, %len
  br i1 %inside, label %latch, label %failed
latch:
  %p = getelementptr i8, ptr %a, i8 %i
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
failed:
  call void @panic(i8 %i)
  unreachable
done:
  ret void
}

; This counter may wrap back into the range, so the rest stays a loop. It is not split again.
; CHECK-LABEL: @strided(
; CHECK:       loop.main:
; CHECK-NOT:     {{^loop.main[0-9]}}
; CHECK:         br i1 %more, label %loop, {{.*}} !llvm.loop [[REST:![0-9]+]]
; FATAL-LABEL: @strided(
; FATAL-NOT:     .main
define i8 @strided(i8 %start, i8 %len, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %at = phi i8 [ %start, %entry ], [ %at.next, %latch ]
  %inside = icmp ult i8 %at, %len
  br i1 %inside, label %latch, label %done
latch:
  call void @use(i8 %at)
  %at.next = add i8 %at, 100
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}

; REMARK: bounds checks not removed: it contains a convergent call
; CHECK-LABEL: @in_lockstep(
; CHECK-NOT:     .main
define void @in_lockstep(i8 %len, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i8 %i, %len
  br i1 %inside, label %latch, label %done
latch:
  call void @barrier()
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: bounds checks not removed: the loop makes 4 trips at most
; CHECK-LABEL: @short(
; CHECK-NOT:     .main
define void @short(i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i8 %i, %len
  br i1 %inside, label %latch, label %done
latch:
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: [[REST]] = distinct !{[[REST]], [[ALONE:![0-9]+]]}
; CHECK: [[ALONE]] = !{!"llvm.loop.disable_nonforced"}
