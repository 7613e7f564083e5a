; One of each thing that the reducer can remove.
source_filename = "features.c"
target datalayout = "e-i64:64"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop"

$group = comdat any

@counter = internal global i32 1, section "data", align 8, !dbg !9 #1
@table = constant [2 x ptr] [ptr @counter, ptr @helper]
@other = alias i32 (i32, ptr), ptr @helper
@llvm.used = appending global [2 x ptr] [ptr @counter, ptr @group], section "llvm.metadata"

declare i32 @may_throw(i32 noundef)
declare i32 @personality(...)

define linkonce_odr void @group() comdat {
  ret void
}

define internal noundef i32 @helper(i32 %x, ptr nonnull %p) #0 {
  %v = load volatile i32, ptr %p, !range !12
  %sum = add nuw nsw i32 %x, %v
  ret i32 %sum
}

define i32 @work(i32 %n, i32 %unused) #0 personality ptr @personality !dbg !3 {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
    #dbg_value(i32 %n, !6, !DIExpression(), !8)
  switch i32 %n, label %loop [ i32 1, label %call
                               i32 2, label %exit
                               i32 3, label %exit ], !dbg !8
call:
  %got = invoke i32 @may_throw(i32 %n) [ "deopt"(i32 %n) ] to label %loop unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
loop:
  %i = phi i32 [ 0, %entry ], [ %got, %call ], [ %next, %loop ]
  %step = call i32 @helper(i32 %i, ptr %slot) cold
  %next = mul nsw i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !13
exit:
  %result = phi i32 [ 7, %entry ], [ 7, %entry ], [ %next, %loop ]
  ret i32 %result
dead:
  %never = udiv i32 %n, 9
  br label %dead
}

attributes #0 = { noinline nounwind "frame-pointer"="all" }
attributes #1 = { "bss-section"="zero" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!notes = !{!14, !15}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!9})
!1 = !DIFile(filename: "features.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "work", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!6})
!4 = !DISubroutineType(types: !{!7})
!6 = !DILocalVariable(name: "n", scope: !3, file: !1, line: 1, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 2, scope: !3)
!9 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression())
!10 = distinct !DIGlobalVariable(name: "counter", scope: !0, file: !1, line: 1, type: !7, isLocal: true, isDefinition: true)
!12 = !{i32 0, i32 9}
!13 = distinct !{!13, !14, !15}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!"llvm.loop.unroll.disable"}
