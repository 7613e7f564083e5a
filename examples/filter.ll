; ModuleID = 'filter.c'
source_filename = "filter.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @filter(ptr noalias noundef %out, ptr noundef %in, ptr noundef %taps, i32 noundef %n, i1 noundef zeroext %saturate) #0 {
entry:
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %taps.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %saturate.addr = alloca i8, align 1
  %i = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %sum = alloca i32, align 4
  %k = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !8
  store ptr %in, ptr %in.addr, align 8, !tbaa !8
  store ptr %taps, ptr %taps.addr, align 8, !tbaa !8
  store i32 %n, ptr %n.addr, align 4, !tbaa !4
  %storedv = zext i1 %saturate to i8
  store i8 %storedv, ptr %saturate.addr, align 1, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %i) #2
  store i32 0, ptr %i, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc10, %entry
  %0 = load i32, ptr %i, align 4, !tbaa !4
  %1 = load i32, ptr %n.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %i) #2
  br label %for.end12

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %sum) #2
  store i32 0, ptr %sum, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %k) #2
  store i32 0, ptr %k, align 4, !tbaa !4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i32, ptr %k, align 4, !tbaa !4
  %cmp2 = icmp slt i32 %2, 4
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %k) #2
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %3 = load ptr, ptr %in.addr, align 8, !tbaa !8
  %4 = load i32, ptr %i, align 4, !tbaa !4
  %5 = load i32, ptr %k, align 4, !tbaa !4
  %add = add nsw i32 %4, %5
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %3, i64 %idxprom
  %6 = load i32, ptr %arrayidx, align 4, !tbaa !4
  %7 = load ptr, ptr %taps.addr, align 8, !tbaa !8
  %8 = load i32, ptr %k, align 4, !tbaa !4
  %idxprom5 = sext i32 %8 to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %7, i64 %idxprom5
  %9 = load i32, ptr %arrayidx6, align 4, !tbaa !4
  %mul = mul nsw i32 %6, %9
  %10 = load i32, ptr %sum, align 4, !tbaa !4
  %add7 = add nsw i32 %10, %mul
  store i32 %add7, ptr %sum, align 4, !tbaa !4
  br label %for.inc

for.inc:                                          ; preds = %for.body4
  %11 = load i32, ptr %k, align 4, !tbaa !4
  %inc = add nsw i32 %11, 1
  store i32 %inc, ptr %k, align 4, !tbaa !4
  br label %for.cond1, !llvm.loop !13

for.end:                                          ; preds = %for.cond.cleanup3
  %12 = load i8, ptr %saturate.addr, align 1, !tbaa !11, !range !15, !noundef !16
  %loadedv = trunc i8 %12 to i1
  br i1 %loadedv, label %cond.true, label %cond.false

cond.true:                                        ; preds = %for.end
  %13 = load i32, ptr %sum, align 4, !tbaa !4
  %call = call i32 @clamp(i32 noundef %13)
  br label %cond.end

cond.false:                                       ; preds = %for.end
  %14 = load i32, ptr %sum, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %call, %cond.true ], [ %14, %cond.false ]
  %15 = load ptr, ptr %out.addr, align 8, !tbaa !8
  %16 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom8 = sext i32 %16 to i64
  %arrayidx9 = getelementptr inbounds i32, ptr %15, i64 %idxprom8
  store i32 %cond, ptr %arrayidx9, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %sum) #2
  br label %for.inc10

for.inc10:                                        ; preds = %cond.end
  %17 = load i32, ptr %i, align 4, !tbaa !4
  %inc11 = add nsw i32 %17, 1
  store i32 %inc11, ptr %i, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !17

for.end12:                                        ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal i32 @clamp(i32 noundef %x) #0 {
entry:
  %x.addr = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4, !tbaa !4
  %0 = load i32, ptr %x.addr, align 4, !tbaa !4
  %cmp = icmp sgt i32 %0, 255
  br i1 %cmp, label %cond.true, label %cond.false

cond.true:                                        ; preds = %entry
  br label %cond.end

cond.false:                                       ; preds = %entry
  %1 = load i32, ptr %x.addr, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ 255, %cond.true ], [ %1, %cond.false ]
  ret i32 %cond
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"p1 int", !10, i64 0}
!10 = !{!"any pointer", !6, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"_Bool", !6, i64 0}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{i8 0, i8 2}
!16 = !{}
!17 = distinct !{!17, !14}
