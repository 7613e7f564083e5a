; Values leave each loop through a phi, and merge behind several exits. Tokens and lifetime markers get none.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=lcssa %s | FileCheck %s

declare i32 @next()
declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)

; CHECK:       declare i32 @next()
; CHECK:       ; Function Attrs: nocallback nofree nosync nounwind willreturn
; CHECK-NEXT:  declare token @llvm.call.preallocated.setup(i32 immarg) #0
; CHECK:       ; Function Attrs: nocallback nofree nosync nounwind willreturn
; CHECK-NEXT:  declare void @llvm.call.preallocated.teardown(token) #0
; CHECK-LABEL: define i32 @nested(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer: ; preds = %latch, %entry
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner: ; preds = %inner, %outer
; CHECK-NEXT:    %x = call i32 @next()
; CHECK-NEXT:    br i1 %c, label %inner, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %inner
; CHECK-NEXT:    %x.lcssa = phi i32 [ %x, %inner ]
; CHECK-NEXT:    br i1 %c, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %latch
; CHECK-NEXT:    %x.lcssa.lcssa = phi i32 [ %x.lcssa, %latch ]
; CHECK-NEXT:    ret i32 %x.lcssa.lcssa
; CHECK-NEXT:  }
define i32 @nested(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = call i32 @next()
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %done
done:
  ret i32 %x
}

; CHECK-LABEL: define i32 @two_exits(i1 %c, i1 %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %latch, %entry
; CHECK-NEXT:    %x = call i32 @next()
; CHECK-NEXT:    br i1 %c, label %left, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch: ; preds = %loop
; CHECK-NEXT:    br i1 %d, label %right, label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  left: ; preds = %loop
; CHECK-NEXT:    %x.lcssa = phi i32 [ %x, %loop ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  right: ; preds = %latch
; CHECK-NEXT:    %x.lcssa1 = phi i32 [ %x, %latch ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %right, %left
; CHECK-NEXT:    %x2 = phi i32 [ %x.lcssa, %left ], [ %x.lcssa1, %right ]
; CHECK-NEXT:    ret i32 %x2
; CHECK-NEXT:  }
define i32 @two_exits(i1 %c, i1 %d) {
entry:
  br label %loop
loop:
  %x = call i32 @next()
  br i1 %c, label %left, label %latch
latch:
  br i1 %d, label %right, label %loop
left:
  br label %done
right:
  br label %done
done:
  ret i32 %x
}

; CHECK-LABEL: define void @no_phis(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %slot = alloca i32, align 4
; CHECK-NEXT:    %t = call token @llvm.call.preallocated.setup(i32 0)
; CHECK-NEXT:    br i1 %c, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    call void @llvm.call.preallocated.teardown(token %t)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @no_phis(i1 %c) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  %t = call token @llvm.call.preallocated.setup(i32 0)
  br i1 %c, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.call.preallocated.teardown(token %t)
  ret void
}
; CHECK:       ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT:  declare void @llvm.lifetime.end.p0(ptr captures(none)) #1
; CHECK:       attributes #0 = { nocallback nofree nosync nounwind willreturn }
; CHECK-NEXT:  attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
