; RUN: opt -S -verify-each -passes=ee-instrument,ee-instrument %s | FileCheck %s
; RUN: opt -S -O0 %s | FileCheck %s
; RUN: opt -S -O2 %s | FileCheck %s --check-prefix=INLINED
; RUN: sed s/__cyg_profile_func_exit/other/ %s | not opt -disable-output -passes=ee-instrument 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: the arguments of the hook 'other' are unknown

declare void @next()

; CHECK-LABEL: define void @leaf() {
; CHECK-NEXT:    [[FROM:%.*]] = call ptr @llvm.returnaddress(i32 0)
; CHECK-NEXT:    call void @__cyg_profile_func_enter(ptr @leaf, ptr [[FROM]])
; CHECK-NEXT:    call ptr @llvm.returnaddress(i32 0)
; CHECK-NEXT:    call void @__cyg_profile_func_exit(ptr @leaf,
; CHECK-NEXT:    ret void
define void @leaf() #0 {
  ret void
}

; CHECK-LABEL: define void @forwards()
; CHECK:         call void @__cyg_profile_func_exit(ptr @forwards,
; CHECK-NEXT:    musttail call
define void @forwards() #0 noinline optnone {
  musttail call void @next()
  ret void
}

; CHECK-LABEL: define void @bare()
; CHECK-NEXT:    unreachable
define void @bare() #0 naked {
  unreachable
}

; INLINED-LABEL: define void @caller()
; INLINED:         call void @__cyg_profile_func_enter(ptr {{.*}}@leaf,
define void @caller() {
  call void @leaf()
  ret void
}

attributes #0 = { "instrument-function-entry"="__cyg_profile_func_enter" "instrument-function-exit"="__cyg_profile_func_exit" }
