// Package irgen writes random loop programs, for property tests of transforms.
//
// Variables live in stack slots, as a front end leaves them, so control flow is
// free to take any shape and mem2reg makes the phis. Most inputs give a short,
// defined execution.
package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const prelude = `target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global i32 1
@g1 = global i32 0
@array = global [16 x i32] zeroinitializer
@table = internal constant [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6]

declare void @effect(i32) nounwind
declare void @observe(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @may_throw(i32)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @personality(...)

define internal i32 @double(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define internal i32 @flip(i32 %x) {
  %y = xor i32 %x, 5
  ret i32 %y
}

!0 = !{!"branch_weights", i32 1, i32 2000}
!1 = !{!"branch_weights", i32 2000, i32 1}
!2 = !{!"function_entry_count", i64 1000}
`

// Program returns the text of the module that a seed stands for.
func Program(seed uint64) string {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0)), nextNode: 3}
	p.text.WriteString(prelude)
	for i := range p.IntN(3) {
		p.define(fmt.Sprintf("helper%d", i), true)
	}
	p.define("f", false)
	return p.text.String() + p.metadata.String()
}

type program struct {
	*rand.Rand
	text, metadata strings.Builder
	nextNode       int
	helpers        []helper
}

// helper is a function that later ones may call.
type helper struct {
	name  string
	byVal bool // its parameter %q is
}

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

func pick[T any](p *program, from ...T) T { return from[p.IntN(len(from))] }

// sometimes returns text once in n times.
func (p *program) sometimes(n int, text string) string {
	if p.oneIn(n) {
		return text
	}
	return ""
}

const (
	variables = 4
	byVal     = "byval([16 x i32]) align 4 "
)

// function is a body being written.
type function struct {
	*program
	slots, body strings.Builder
	names       int
	budget      int // of statements
	loops       []*loop
	invariants  []string // conditions computed on entry
	hasCallback bool
	hasRecords  bool
}

func (p *program) define(name string, isHelper bool) {
	f := &function{program: p, budget: 4 + p.IntN(14), hasCallback: isHelper}
	self := helper{name, isHelper && p.oneIn(4)}
	linkage, attrs, callback, q := "", p.sometimes(3, " mustprogress"), "", ""
	if isHelper {
		f.budget /= 2
		linkage, callback = pick(p, "", "internal ", "internal "), ", ptr %callback"
		attrs += pick(p, "", "", "", " noinline", " alwaysinline")
	}
	if self.byVal {
		q = byVal
	}
	for i, initial := range [variables]string{"%a", "0", "%n", "1"} {
		fmt.Fprintf(&f.slots, "  %%v%d = alloca i32\n", i)
		f.emit("store i32 %s, ptr %%v%d", initial, i)
	}
	if f.hasRecords = p.oneIn(3); f.hasRecords {
		f.declareRecords()
	}
	f.invariants = []string{"%c", "%d", f.value("icmp %s i32 %%a, %d", pick(p, predicates...), p.IntN(5))}
	if isHelper && p.oneIn(2) {
		f.guard()
	}
	f.statements()
	f.loop()
	f.statements()
	f.leave()
	fmt.Fprintf(&p.text, "\ndefine %si32 @%s(i32 %s%%n, i32 %%a, i1 %%c, i1 %s%%d, ptr %s%%p, ptr %s%%q%s)%s personality ptr @personality%s {\nentry:\n%s%s}\n",
		linkage, name, p.sometimes(2, "noundef "), p.sometimes(2, "noundef "), p.sometimes(4, "noalias "), q, callback, attrs,
		p.sometimes(4, " !prof !2"), &f.slots, &f.body)
	if isHelper {
		p.helpers = append(p.helpers, self)
	}
}

func (f *function) emit(format string, args ...any) { fmt.Fprintf(&f.body, "  "+format+"\n", args...) }

func (f *function) fresh(prefix string) string {
	f.names++
	return fmt.Sprintf("%%%s%d", prefix, f.names)
}

// value emits an instruction and returns its name.
func (f *function) value(format string, args ...any) string {
	name := f.fresh("t")
	f.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (f *function) slot(typ string) string {
	name := f.fresh("slot")
	fmt.Fprintf(&f.slots, "  %s = alloca %s\n", name, typ)
	return name
}

func (f *function) begin(label string) { fmt.Fprintf(&f.body, "%s:\n", label[1:]) }

func (f *function) jump(label string) { f.emit("br label %s", label) }

func (f *function) branch(cond, ifTrue, ifFalse string) {
	f.emit("br i1 %s, label %s, label %s%s", cond, ifTrue, ifFalse, f.sometimes(6, pick(f.program, ", !prof !0", ", !prof !1")))
}

// leave returns a mix of the variables.
func (f *function) leave() {
	total := f.value("load i32, ptr %%v0")
	for i := 1; i < variables; i++ {
		if !f.oneIn(4) {
			total = f.value("add i32 %s, %s", f.value("mul i32 %s, 31", total), f.value("load i32, ptr %%v%d", i))
		}
	}
	f.emit("ret i32 %s", total)
}

// guard emits the early returns that partial inlining looks for.
func (f *function) guard() {
	out, rest := f.fresh("early"), ""
	for range 1 + f.IntN(2) {
		if rest != "" {
			f.begin(rest)
		}
		rest = f.fresh("rest")
		f.branch(pick(f.program, f.invariants...), out, rest)
	}
	f.begin(out)
	f.emit("ret i32 %s", pick(f.program, "0", "%a"))
	f.begin(rest)
}
