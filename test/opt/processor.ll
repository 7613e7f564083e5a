; -mcpu goes to the functions that name no processor, and -mattr to all.
; RUN: %opt -S -march=x86-64 -mcpu=haswell -mattr=avx2,-fma -mattr=+BMI %s | FileCheck %s
; CHECK: define void @plain() #0
; CHECK: define void @own() #1
; CHECK: #0 = { "target-cpu"="haswell" "target-features"="+avx2,-fma,+bmi" }
; CHECK: #1 = { "target-cpu"="k8" "target-features"="+sse3,+avx2,-fma,+bmi" }

; RUN: not %opt -S -mcpu=hasswell %s 2>&1 | FileCheck %s --check-prefix=TYPO
; TYPO: -mcpu: {{.*}}hasswell{{.*}}haswell

; RUN: not %opt -S -mtriple=hexagon -mcpu=native %s 2>&1 | FileCheck %s --check-prefix=FOREIGN
; FOREIGN: does not run code for the target 'hexagon'

; RUN: not %opt -S -march=aarch64 %s 2>&1 | FileCheck %s --check-prefix=ARCH
; ARCH: -march=aarch64 is not the architecture of the target

target triple = "x86_64-unknown-linux-gnu"

define void @plain() {
  ret void
}

define void @own() "target-cpu"="k8" "target-features"="+sse3" {
  ret void
}
