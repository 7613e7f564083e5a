; RUN: opt -S -passes=inferattrs -verify-each %s | FileCheck %s

; CHECK:      ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
; CHECK-NEXT: declare i64 @strlen(ptr readonly captures(none))
declare i64 @strlen(ptr)

; CHECK:      declare ptr @strchr(ptr readonly captures(ret: address, provenance), i32)
declare ptr @strchr(ptr, i32)

; CHECK:      ; Function Attrs: {{.*}} allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite, errnomem: write)
; CHECK-NEXT: declare noalias ptr @calloc(i64, i64)
declare ptr @calloc(i64, i64)

; CHECK:      ; Function Attrs: {{.*}} memory(errnomem: write)
; CHECK-NEXT: declare float @logf(float)
declare float @logf(float)

; -fno-math-errno has said more.
; CHECK:      ; Function Attrs: {{.*}} memory(none)
; CHECK-NEXT: declare double @log(double)
declare double @log(double) memory(none)

; CHECK:      declare i32 @strcmp(ptr){{$}}
declare i32 @strcmp(ptr)

; CHECK:      declare i32 @puts(ptr) #
declare i32 @puts(ptr) "no-builtins"

; CHECK:      declare void @free(ptr) #
declare void @free(ptr) nobuiltin
