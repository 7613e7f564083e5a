; A handle of DirectX cannot pass through a phi.
; RUN: opt -S -passes=mem2reg %s | FileCheck %s --implicit-check-not=phi

; CHECK: %slot = alloca
define target("dx.RawBuffer", i32, 1, 0) @f(i1 %c, ptr %a, ptr %b) {
  %slot = alloca target("dx.RawBuffer", i32, 1, 0)
  %first = load target("dx.RawBuffer", i32, 1, 0), ptr %a
  store target("dx.RawBuffer", i32, 1, 0) %first, ptr %slot
  br i1 %c, label %other, label %join
other:
  %second = load target("dx.RawBuffer", i32, 1, 0), ptr %b
  store target("dx.RawBuffer", i32, 1, 0) %second, ptr %slot
  br label %join
join:
  %r = load target("dx.RawBuffer", i32, 1, 0), ptr %slot
  ret target("dx.RawBuffer", i32, 1, 0) %r
}
