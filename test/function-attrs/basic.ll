; RUN: opt -S -passes=function-attrs -verify-each -verify-semantics -pass-remarks-missed=function-attrs %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t

; REMARK: no attributes deduced, because the linker may choose another definition

@total = global i32 0
@kept = global ptr null
declare noalias ptr @allocate() nounwind
declare void @throws() memory(none)
declare double @rounds(double) nounwind willreturn memory(none)
declare i32 @personality(...)

; CHECK:      ; Function Attrs: nofree norecurse nosync nounwind willreturn memory(argmem: readwrite){{$}}
; CHECK-NEXT: define void @copy(ptr writeonly captures(none) %to, ptr readonly captures(none) %from, ptr readnone captures(none) %unused)
define void @copy(ptr %to, ptr %from, ptr %unused) {
  %slot = alloca i32
  %v = load i32, ptr %from
  store i32 %v, ptr %slot
  store i32 %v, ptr %to
  ret void
}

; A loop may not end.
; CHECK:      ; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read){{$}}
; CHECK-NEXT: define nonnull ptr @scan(ptr readonly captures(ret: address, provenance) %p)
define ptr @scan(ptr %p) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %at, i64 1
  %c = load i8, ptr %at
  %end = icmp eq i8 %c, 0
  br i1 %end, label %done, label %loop
done:
  ret ptr %at
}

; CHECK:      define void @through_result(ptr captures(none) %p)
define void @through_result(ptr %p) {
  %end = call ptr @scan(ptr %p)
  store i8 1, ptr %end
  ret void
}

; The recursion swaps its arguments, and hands on a global.
; CHECK:      ; Function Attrs: nofree nosync nounwind memory(write, inaccessiblemem: none, errnomem: none, target_mem0: none, target_mem1: none){{$}}
; CHECK-NEXT: define void @swaps(ptr writeonly captures(none) %a, ptr writeonly captures(none) %b, i1 %again)
define void @swaps(ptr %a, ptr %b, i1 %again) {
  store i32 1, ptr %a
  br i1 %again, label %more, label %done
more:
  call void @swaps(ptr %b, ptr @total, i1 false)
  br label %done
done:
  ret void
}

; CHECK:      define void @keeps(ptr %p, ptr readnone captures(address_is_null) %q)
define void @keeps(ptr %p, ptr %q) {
  store ptr %p, ptr @kept
  %null = icmp eq ptr %q, null
  ret void
}

; An acquiring load lets other threads' stores be seen.
; CHECK:      ; Function Attrs: nofree norecurse nounwind willreturn{{$}}
; CHECK-NEXT: define i32 @acquires(
define i32 @acquires(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

; CHECK:      ; Function Attrs: mustprogress nofree norecurse nounwind memory(argmem: readwrite, inaccessiblemem: readwrite){{$}}
; CHECK-NEXT: define i32 @polls(ptr %p)
define i32 @polls(ptr %p) mustprogress {
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; CHECK:      ; Function Attrs: {{.*}} memory(inaccessiblemem: readwrite){{$}}
; CHECK-NEXT: define double @strict(
define double @strict(double %x) strictfp {
  %r = call double @rounds(double %x) strictfp
  ret double %r
}

; CHECK:      ; Function Attrs: nofree nosync memory(none){{$}}
; CHECK-NEXT: define void @cleans_up(
define void @cleans_up() personality ptr @personality {
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  unreachable
done:
  ret void
}

; CHECK:      ; Function Attrs: nofree nosync nounwind memory(none){{$}}
; CHECK-NEXT: define void @catches(
define void @catches() personality ptr @personality {
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK:      define noalias ptr @wraps()
define ptr @wraps() {
  %p = call ptr @allocate()
  ret ptr %p
}

; CHECK:      define ptr @remembers()
define ptr @remembers() {
  %p = call ptr @allocate()
  store ptr %p, ptr @kept
  ret ptr %p
}

; CHECK:      define nonnull ptr @same(ptr nonnull readnone returned captures(ret: address, provenance) %p)
define ptr @same(ptr nonnull %p) {
  ret ptr %p
}

; CHECK:      ; Function Attrs: {{.*}} noreturn
; CHECK-NEXT: define void @stops(
define void @stops() {
  call void @throws() noreturn
  ret void
}

; CHECK:      define linkonce_odr void @replaceable(ptr %p) {
define linkonce_odr void @replaceable(ptr %p) {
  ret void
}
