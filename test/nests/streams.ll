; REQUIRES: llvm
; RUN: compile() { %clang --target=x86_64-linux-gnu -w -O3 -ffreestanding -Xclang -disable-llvm-passes -S -emit-llvm %S/Inputs/streams.c "$@"; }
; RUN: compile -march=znver4 -o %t.masks.ll && compile -march=haswell -o %t.plain.ll && compile -march=x86-64 -o %t.narrow.ll
; RUN: opt -run -passes=mem2reg %t.plain.ll >%t.expected
; RUN: opt -run -O3 -verify-each %t.masks.ll | diff %t.expected -
; RUN: opt -run -O3 -verify-each %t.plain.ll | diff %t.expected -
; RUN: opt -O3 -S %t.masks.ll | FileCheck --check-prefixes=CHECK,MASKS %s
; RUN: opt -O3 -S %t.plain.ll | FileCheck --check-prefixes=CHECK,PLAIN %s

; The first trips align the store. Then the copies of each access follow one another, unless a vector fills a line.
; CHECK-LABEL: @add(
; MASKS:         and i64 {{.*}}, 15
; MASKS:         call void @llvm.masked.store.v16i32
; MASKS-COUNT-2: load <
; MASKS-NOT:     load <
; MASKS:         store <
; PLAIN:         and i64 {{.*}}, 7
; PLAIN:         store i32
; PLAIN-COUNT-8: load <
; PLAIN-NOT:     load <
; PLAIN:         store <
; PLAIN-NOT:     load <
; PLAIN:         store <

; A counter's lanes are handed from round to round.
; CHECK-LABEL: @read_later(
; CHECK:         phi <

; Which terms a lane sums does not depend on an address.
; CHECK-LABEL: @total(
; CHECK-NOT:     lshr
; CHECK:         call i32 @llvm.vector.reduce.add

; CHECK-LABEL: @aligned(
; CHECK-NOT:     lshr
; CHECK:         store <

; Vectors of 16 bytes are left as they lie.
; RUN: opt -O3 -S %t.narrow.ll | FileCheck --check-prefix=NARROW %s
; NARROW-LABEL: @add(
; NARROW-NOT:     lshr
; NARROW:         store <4 x i32>
