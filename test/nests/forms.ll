; REQUIRES: llvm
; RUN: compile() { %clang --target=x86_64-linux-gnu -march=znver4 -O3 -ffreestanding -Xclang -disable-llvm-passes -S -emit-llvm -o - "$@"; }
; RUN: compile %S/Inputs/forms.c | opt -O3 -S -verify-each | FileCheck %s

; CHECK-LABEL: @reversed(
; CHECK:         shufflevector <16 x i32> {{.*}} <i32 15, i32 14,
; CHECK-LABEL: @interleaved(
; CHECK:         load <32 x float>
; CHECK-LABEL: @unrolled_by_hand(
; CHECK:         fmul <32 x float> {{.*}} <float 2.000000e+00, float 3.000000e+00, float 2.0
; CHECK-LABEL: @any_stride(
; CHECK:         load <16 x float>
; CHECK-LABEL: @masked(
; CHECK:         call void @llvm.masked.store.v16f32
; CHECK-LABEL: @cases(
; CHECK:       {{^}}nest.L1:
; CHECK-NOT:     masked
; CHECK:         store <16 x i32>
; CHECK-LABEL: @bytes(
; CHECK:         add {{.*}}x i16>
; CHECK-LABEL: @saturating(
; CHECK:         call <64 x i8> @llvm.uadd.sat
; CHECK-LABEL: @count(
; CHECK:         call i32 @llvm.vector.reduce.add.v{{[0-9]+}}i32
; CHECK-LABEL: @place_of_least(
; CHECK:         icmp slt <{{8|16}} x i32>
; CHECK-LABEL: @recurrence(
; CHECK:         shufflevector <16 x float> {{.*}} <i32 15, i32 16,
; CHECK-LABEL: @distance(
; CHECK:         phi <16 x float>
; CHECK-LABEL: @in_order(
; CHECK:         fdiv <{{[0-9]+}} x float>
; CHECK-NOT:     reduce
; CHECK-LABEL: @search(
; CHECK:         icmp eq <16 x i32>
; CHECK-LABEL: @clamped(
; CHECK:         fadd <16 x float>
; CHECK-LABEL: @one_ahead(
; CHECK:         fadd <16 x float>
; CHECK-LABEL: @backwards(
; CHECK:       {{^}}nest.L1:
; CHECK-NOT:     shufflevector
; CHECK:         store <16 x i32>
; CHECK-LABEL: @row_pointers(
; CHECK:       nest.rows:
; CHECK:         load <16 x float>
; CHECK-LABEL: @reloaded(
; CHECK:         xor <64 x i8>
; CHECK-LABEL: @thirds(
; CHECK:         sdiv <32 x i16>
; CHECK-LABEL: @digits(
; CHECK:         urem <{{[0-9]+}} x i8>
; CHECK-LABEL: @narrow_sum(
; CHECK:         @llvm.vector.reduce.add.v{{[0-9]+}}i32
; CHECK-LABEL: @peak(
; CHECK:         load <32 x i16>
; CHECK:         load <16 x i16>
; CHECK:         load <4 x i16>

; Under a sanitizer, nothing is read that the source does not read.
; RUN: compile -fsanitize=address %S/Inputs/forms.c | opt -O3 -S | FileCheck --check-prefix=CHECKED %s
; CHECKED-LABEL: @search(
; CHECKED-NOT:     x i32>
; CHECKED-LABEL: @clamped(

; Each vector operation keeps its line.
; RUN: compile -gline-tables-only %S/Inputs/forms.c | opt -O3 -S | FileCheck --check-prefix=LINES %s
; LINES-LABEL: @recurrence(
; LINES:         fsub <16 x float> {{.*}} !dbg [[AT:![0-9]+]]
; LINES:       [[AT]] = !DILocation(line: 17,
