; Remarks have LLVM's wording.
; RUN: opt -disable-output -passes=inline -pass-remarks=inline -pass-remarks-missed=inline -pass-remarks-output=%t.yaml %s 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=YAML --input-file=%t.yaml
; RUN: opt -disable-output -passes=always-inline -pass-remarks-missed=inline %s 2>&1 | FileCheck %s --check-prefix=ALWAYS

; CHECK:      remark: a.c:12:3: 'cheap' inlined into 'f' with (cost=-30, threshold=337) at callsite f:2:3;
; CHECK-NEXT: remark: a.c:13:3: 'forced' inlined into 'f' with (cost=always): always inline attribute at callsite f:3:3;
; CHECK-NEXT: 'kept' not inlined into 'f' because it should never be inlined (cost=never): noinline function attribute
; CHECK-NEXT: 'forced' not inlined into 'f' because it should never be inlined (cost=never): noinline call site attribute
; CHECK-NEXT: 'grows' not inlined into 'f' because it should never be inlined (cost=never): dynamic alloca
; CHECK-NEXT: 'unique' not inlined into 'f' because it should never be inlined (cost=never): noduplicate
; CHECK-NEXT: 'variadic' not inlined into 'f' because it should never be inlined (cost=never): varargs

; YAML:      Name: {{ *}}Inlined
; YAML:      Callee: {{ *}}cheap

; ALWAYS: 'variadic' is not inlined into 'f': varargs

declare void @barrier() noduplicate

define void @cheap() {
  ret void
}

define void @forced() alwaysinline {
  ret void
}

define void @kept() noinline {
  ret void
}

define void @grows(i32 %n) {
  %slot = alloca i8, i32 %n
  ret void
}

define void @unique() {
  call void @barrier()
  ret void
}

define void @variadic(...) alwaysinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

define void @f(i32 %n) !dbg !4 {
  call void @cheap(), !dbg !DILocation(line: 12, column: 3, scope: !4)
  call void @forced(), !dbg !DILocation(line: 13, column: 3, scope: !4)
  call void @kept()
  call void @forced() noinline
  call void @grows(i32 %n)
  call void @unique()
  call void (...) @variadic()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "f", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
