; Only marked functions, and those that inlined them, stay changed.
; RUN: opt -S -verify-each -passes='save-functions,cgscc(inline,function(sroa,instsimplify)),globaldce,restore-functions' %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=loopopt-keep --implicit-check-not=optnone < %t.ll
; RUN: opt -S -passes='save-functions,function(sroa),restore-functions' -keep-all-functions %s | FileCheck %s --check-prefix=ALL
; RUN: not opt -disable-output -passes=restore-functions %s 2>&1 | FileCheck %s --check-prefix=ORDER

; With no mark, the module comes out as it went in.
; RUN: sed 's/noredzone .loopopt-keep./noredzone/' %s | opt -S -o %t.before.ll
; RUN: opt -S -passes='save-functions,cgscc(inline,function(sroa,instsimplify)),globaldce,restore-functions' < %t.before.ll > %t.after.ll
; RUN: opt -S < %t.before.ll | diff - %t.after.ll

; ORDER: save-functions must come first
; ALL-NOT: alloca

; CHECK: @labels = internal constant [1 x ptr] [ptr blockaddress(@jumps, %there)]
@labels = internal constant [1 x ptr] [ptr blockaddress(@jumps, %there)]

; CHECK-LABEL: define internal i32 @helper(
; CHECK: alloca
define internal i32 @helper(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: define i32 @plain(
; CHECK-NEXT: call i32 @helper(i32 %x)
define i32 @plain(i32 %x) {
  %v = call i32 @helper(i32 %x)
  ret i32 %v
}

; CHECK-LABEL: define i32 @marked(
; CHECK-NEXT: ret i32 %x
define i32 @marked(i32 %x) #0 {
  %v = call i32 @helper(i32 %x)
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @between(
; CHECK-NEXT: call i32 @marked(
define internal i32 @between() {
  %v = call i32 @marked(i32 3)
  ret i32 %v
}

; CHECK-LABEL: define i32 @inliner(
; CHECK-NEXT: ret i32 3
define i32 @inliner() {
  %v = call i32 @between()
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @jumps(
; CHECK-NEXT: add i32 1, 0
define internal i32 @jumps(ptr %to) {
  %one = add i32 1, 0
  indirectbr ptr %to, [label %there]
there:
  ret i32 %one
}

define i32 @calls_jumps() {
  %to = load ptr, ptr @labels
  %v = call i32 @jumps(ptr %to)
  ret i32 %v
}

attributes #0 = { noredzone "loopopt-keep" }
