; RUN: opt -disable-output -passes=lcssa,no-op-loop -print-before=no-op-loop -print-after=lcssa -filter-print-funcs=count %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DUMP --implicit-check-not=@plain
; DUMP:      ; *** IR Dump After lcssa on count ***
; DUMP-NEXT: define i32 @count(
; DUMP:        %next.lcssa = phi
; DUMP:      ; *** IR Dump Before no-op-loop on loop %loop in function count ***
; DUMP:      ; Preheader:
; DUMP-NEXT: entry:
; DUMP:      ; Loop:
; DUMP-NEXT: loop:
; DUMP:      ; Exit blocks
; DUMP-NEXT: done:

; RUN: opt -disable-output -passes=lcssa -print-changed %s 2>&1 | FileCheck %s --check-prefix=CHANGED
; CHANGED:      *** IR Dump At Start ***
; CHANGED:      *** IR Dump After lcssa on plain omitted because no change ***
; CHANGED-NEXT: *** IR Dump After lcssa on count ***
; CHANGED-NEXT: define i32 @count(

; RUN: opt -disable-output -passes=lcssa -print-changed=diff-quiet %s 2>&1 | FileCheck %s --check-prefix=DIFF --implicit-check-not='IR Dump'
; DIFF:      *** IR Dump After lcssa on count ***
; DIFF:      {{^}}-  ret i32 %next
; DIFF-NEXT: {{^}}+  %next.lcssa = phi i32 [ %next, %loop ]
; DIFF-NEXT: {{^}}+  ret i32 %next.lcssa

; RUN: opt -disable-output -passes='require<loops>,invalidate<domtree>,lcssa' -debug-pass-manager %s 2>&1 | FileCheck %s --check-prefix=LOG
; LOG:      Running pass: require<loops> on count (6 instructions)
; LOG-NEXT: Running analysis: loops on count
; LOG-NEXT: Running analysis: domtree on count
; LOG-NEXT: Running pass: invalidate<domtree> on count
; LOG-NEXT: Invalidating analysis: domtree on count
; LOG-NEXT: Invalidating analysis: loops on count
; LOG:      Skipping pass lcssa on frozen due to optnone attribute

; RUN: opt -S -passes=no-op-loop -opt-bisect-limit=3 %s 2>&1 | FileCheck %s --check-prefix=BISECT
; BISECT:      BISECT: running pass (1) loop-simplify on plain
; BISECT:      BISECT: running pass (3) loop-simplify on count
; BISECT-NEXT: BISECT: NOT running pass (4) lcssa on count
; BISECT-NEXT: BISECT: NOT running pass (5) no-op-loop on loop %loop in function count
; BISECT:        ret i32 %next{{$}}

; RUN: opt -S -passes=lcssa -opt-disable=lcssa %s | FileCheck %s --check-prefix=DISABLED
; DISABLED: ret i32 %next{{$}}

; RUN: opt -disable-output -passes=lcssa -time-passes %s 2>&1 | FileCheck %s --check-prefix=TIME
; TIME: Analysis execution timing report
; TIME: 1  domtree
; TIME: Pass execution timing report
; TIME: (100.0%) 2  lcssa
; TIME: 1  reading

define void @plain() {
  ret void
}

define i32 @count(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %next
}

define void @frozen() noinline optnone {
  ret void
}
