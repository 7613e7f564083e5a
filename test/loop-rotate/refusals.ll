; Each refusal gives its reason.
; RUN: opt -disable-output -passes='loop-rotate<prepare-for-lto>' -rotation-max-header-size=2 -pass-remarks-missed=loop-rotate %s 2>&1 | FileCheck %s

declare i1 @vote() convergent
declare i1 @once() noduplicate
declare i1 @plain()
declare void @work()

; CHECK: loop not rotated: its header has a convergent call
define void @convergent() {
entry:
  br label %test
test:
  %go = call i1 @vote()
  br i1 %go, label %body, label %done
body:
  call void @work()
  br label %test
done:
  ret void
}

; CHECK: loop not rotated: its header cannot be copied because it contains a noduplicate call
define void @noduplicate() {
entry:
  br label %test
test:
  %go = call i1 @once()
  br i1 %go, label %body, label %done
body:
  call void @work()
  br label %test
done:
  ret void
}

; CHECK: loop not rotated: its header has a call that may be inlined later
define void @inlinable() {
entry:
  br label %test
test:
  %go = call i1 @plain()
  br i1 %go, label %body, label %done
body:
  call void @work()
  br label %test
done:
  ret void
}

; CHECK: loop not rotated: its header has size {{[0-9]+}}, over the limit of 2
define void @large() {
entry:
  br label %test
test:
  %go = load volatile i1, ptr null
  %again = load volatile i1, ptr null
  br i1 %go, label %body, label %done
body:
  call void @work()
  br label %test
done:
  ret void
}
