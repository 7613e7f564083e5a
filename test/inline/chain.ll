; A long chain of alwaysinline functions is inlined from its head. If the head stays, the chain is still inlined.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s --check-prefix=GONE
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s --check-prefix=GONE
; RUN: sed 's/call void @g0()/& noinline/' %s | opt -S -verify-each -passes=always-inline | FileCheck %s --check-prefix=STAYS

; GONE-NOT:   define
; GONE:       define void @head()
; GONE-NEXT:    call void @end()
; GONE-NOT:   define
; STAYS:      define internal void @g0()
; STAYS-NEXT:   call void @end()

declare void @end()

define void @head() { call void @g0() ret void }
define internal void @g0() alwaysinline { call void @g1() ret void }
define internal void @g1() alwaysinline { call void @g2() ret void }
define internal void @g2() alwaysinline { call void @g3() ret void }
define internal void @g3() alwaysinline { call void @g4() ret void }
define internal void @g4() alwaysinline { call void @g5() ret void }
define internal void @g5() alwaysinline { call void @g6() ret void }
define internal void @g6() alwaysinline { call void @g7() ret void }
define internal void @g7() alwaysinline { call void @g8() ret void }
define internal void @g8() alwaysinline { call void @g9() ret void }
define internal void @g9() alwaysinline { call void @g10() ret void }
define internal void @g10() alwaysinline { call void @g11() ret void }
define internal void @g11() alwaysinline { call void @g12() ret void }
define internal void @g12() alwaysinline { call void @g13() ret void }
define internal void @g13() alwaysinline { call void @g14() ret void }
define internal void @g14() alwaysinline { call void @g15() ret void }
define internal void @g15() alwaysinline { call void @g16() ret void }
define internal void @g16() alwaysinline { call void @g17() ret void }
define internal void @g17() alwaysinline { call void @g18() ret void }
define internal void @g18() alwaysinline { call void @g19() ret void }
define internal void @g19() alwaysinline { call void @g20() ret void }
define internal void @g20() alwaysinline { call void @g21() ret void }
define internal void @g21() alwaysinline { call void @g22() ret void }
define internal void @g22() alwaysinline { call void @g23() ret void }
define internal void @g23() alwaysinline { call void @g24() ret void }
define internal void @g24() alwaysinline { call void @g25() ret void }
define internal void @g25() alwaysinline { call void @g26() ret void }
define internal void @g26() alwaysinline { call void @g27() ret void }
define internal void @g27() alwaysinline { call void @g28() ret void }
define internal void @g28() alwaysinline { call void @g29() ret void }
define internal void @g29() alwaysinline { call void @g30() ret void }
define internal void @g30() alwaysinline { call void @g31() ret void }
define internal void @g31() alwaysinline { call void @g32() ret void }
define internal void @g32() alwaysinline { call void @g33() ret void }
define internal void @g33() alwaysinline { call void @g34() ret void }
define internal void @g34() alwaysinline { call void @g35() ret void }
define internal void @g35() alwaysinline { call void @end() ret void }
