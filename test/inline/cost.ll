; The cost of a call is that of the code which remains. Remarks give the figures.
; RUN: opt -disable-output -passes=inline -inline-threshold=50 -pass-remarks=inline -pass-remarks-missed=inline %s 2>&1 | FileCheck %s
; RUN: opt -disable-output -passes=inline -pass-remarks=inline -pass-remarks-missed=inline %s 2>&1 | FileCheck %s --check-prefix=DEFAULT
;
; Without remarks the model takes short cuts, which must not change a verdict.
; RUN: opt -S -passes=inline -inline-threshold=50 %s -o %t.quiet.ll
; RUN: opt -S -passes=inline -inline-threshold=50 %s -pass-remarks-output=%t.yaml | diff %t.quiet.ll -

declare void @work()
declare void @abort() noreturn

define void @large(i32 %mode) {
  %quiet = icmp eq i32 %mode, 0
  br i1 %quiet, label %done, label %busy
busy:
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  br label %done
done:
  ret void
}

; CHECK-DAG:   'large' inlined into 'constant' with (cost=-35, threshold=75)
define void @constant() {
  call void @large(i32 0)
  ret void
}

; CHECK-DAG:   'large' not inlined into 'variable' because too costly to inline (cost=125, threshold=50)
; DEFAULT-DAG: 'large' inlined into 'variable' with (cost=125, threshold=225)
define void @variable(i32 %mode) {
  call void @large(i32 %mode)
  ret void
}

; DEFAULT-DAG: 'large' not inlined into 'small' because too costly to inline (cost=125, threshold=50)
define void @small(i32 %mode) optsize {
  call void @large(i32 %mode)
  ret void
}

; DEFAULT-DAG: 'large' not inlined into 'rare' because too costly to inline (cost=125, threshold=45)
define void @rare(i32 %mode, i1 %c) {
  br i1 %c, label %seldom, label %done, !prof !{!"branch_weights", i32 1, i32 1000}
seldom:
  call void @large(i32 %mode)
  br label %done
done:
  ret void
}

; DEFAULT-DAG: 'large' not inlined into 'dying' because too costly to inline (cost=125, threshold=0)
define void @dying(i32 %mode) {
  call void @large(i32 %mode)
  call void @abort()
  unreachable
}

define internal void @once() {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define void @hinted() inlinehint {
  ret void
}

define void @increment(ptr %p) {
  %v = load i32, ptr %p
  %next = add i32 %v, 1
  store i32 %next, ptr %p
  ret void
}

; CHECK-DAG:   'once' inlined into 'bonuses' with (cost=-14880, threshold=75)
; CHECK-DAG:   'hinted' inlined into 'bonuses' with (cost=-30, threshold=487)
; CHECK-DAG:   'increment' inlined into 'bonuses' with (cost=-20,
; CHECK-DAG:   'increment' inlined into 'bonuses' with (cost=-30,
define void @bonuses(ptr %p) {
  %slot = alloca i32
  call void @once()
  call void @hinted()
  call void @increment(ptr %p)
  call void @increment(ptr %slot)
  ret void
}

define void @apply(ptr %f) {
  call void %f(i32 0)
  ret void
}

; CHECK-DAG:   'apply' inlined into 'through_a_pointer'
; CHECK-DAG:   'large' inlined into 'through_a_pointer'
define void @through_a_pointer() {
  call void @apply(ptr @large)
  ret void
}
