; Under the eh-asynch module flag (clang-cl /EHa) nounwind invokes mark scopes for hardware faults
; RUN: opt -S -verify-each -passes=simplifycfg %s | FileCheck %s
; CHECK: invoke void @llvm.seh.scope.begin()
; CHECK: call void @destroy()
target triple = "x86_64-pc-windows-msvc"
declare void @destroy() nounwind
declare i32 @__CxxFrameHandler3(...)

define void @f(ptr %p) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @llvm.seh.scope.begin() to label %body unwind label %cleanup
body:
  store volatile i32 1, ptr %p
  invoke void @llvm.seh.scope.end() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @destroy() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"eh-asynch", i32 1}
