; Passes may be named in any order, and get the adaptors that they need.
; RUN: opt -print-pipeline-passes -passes='no-op-loop,lcssa,no-op-module' | FileCheck %s --match-full-lines
; CHECK: function(loop(no-op-loop),lcssa),no-op-module

; RUN: not opt -passes=lcsa 2>&1 | FileCheck %s --check-prefix=TYPO
; TYPO: opt: error: unknown pass name 'lcsa'; did you mean 'lcssa'?

; RUN: not opt -lcssa 2>&1 | FileCheck %s --check-prefix=LEGACY
; LEGACY: to run that pass, write -passes=lcssa
