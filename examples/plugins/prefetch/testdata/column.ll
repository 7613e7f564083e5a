; RUN: opt -S -passes=prefetch -pass-remarks=prefetch %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t

; REMARK:     prefetched a load with a stride of 128 bytes
; REMARK-NOT: prefetched

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define i64 @column_times_row(
; CHECK:         [[AHEAD:%.*]] = getelementptr i8, ptr %down, i64 2048
; CHECK-NEXT:    call void @llvm.prefetch.p0(ptr [[AHEAD]], i32 0, i32 3, i32 1)
; CHECK-NEXT:    load i64, ptr %down
; CHECK-NOT:     call
; CHECK:         ret i64
define i64 @column_times_row(ptr %matrix, ptr %row) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %loop ]
  %down = getelementptr inbounds [16 x i64], ptr %matrix, i64 %i
  %x = load i64, ptr %down
  %along = getelementptr inbounds i64, ptr %row, i64 %i
  %y = load i64, ptr %along
  %product = mul i64 %x, %y
  %sum.next = add i64 %sum, %product
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i64 %sum.next
}
