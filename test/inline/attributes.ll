; The caller keeps the permissions that both functions give, and takes the callee's demands.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s

define internal void @demands() sspreq noimplicitfloat "no-jump-tables"="true" "min-legal-vector-width"="256" "stack-probe-size"="512" gc "erlang" {
  ret void
}

; CHECK:      define void @merged() [[MERGED:#[0-9]+]] gc "erlang" {
define void @merged() ssp mustprogress "no-nans-fp-math"="true" "min-legal-vector-width"="128" "stack-probe-size"="4096" {
  call void @demands()
  ret void
}

define void @sanitized() sanitize_address {
  ret void
}

define void @flushes() "denormal-fp-math"="preserve-sign" {
  ret void
}

define i8 @reads(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}

; CHECK-LABEL: define void @conflicts(
; CHECK-NEXT:    call void @sanitized()
; CHECK-NEXT:    call void @flushes()
; CHECK-NEXT:    call i8 @reads(
define void @conflicts() {
  call void @sanitized()
  call void @flushes()
  call i8 @reads(ptr null)
  ret void
}

define internal i1 @is_null(ptr %p) alwaysinline null_pointer_is_valid {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  %null = icmp eq ptr %q, null
  ret i1 %null
}

; CHECK:      define i1 @forced(ptr %p) [[NULL:#[0-9]+]] {
; CHECK:        icmp eq ptr %q.i, null
define i1 @forced(ptr %p) {
  %null = call i1 @is_null(ptr %p)
  ret i1 %null
}

define internal void @needs_sse4() "target-features"="+sse4.1" {
  ret void
}

; CHECK-LABEL: define void @implied_feature(
; CHECK-NEXT:    ret void
define void @implied_feature() "target-features"="+avx2" {
  call void @needs_sse4()
  ret void
}

declare void @takes(<8 x float>)

define internal void @passes_vector() {
  call void @takes(<8 x float> zeroinitializer)
  ret void
}

; With AVX the vector would travel in another register.
; CHECK-LABEL: define void @other_convention(
; CHECK-NEXT:    call void @passes_vector()
define void @other_convention() "target-features"="+avx2" {
  call void @passes_vector()
  ret void
}

; CHECK-DAG: attributes [[MERGED]] = { noimplicitfloat sspreq "min-legal-vector-width"="256" "no-jump-tables"="true" "no-nans-fp-math"="false" "stack-probe-size"="512" }
; CHECK-DAG: attributes [[NULL]] = { null_pointer_is_valid }
