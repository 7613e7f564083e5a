package irgen

import (
	"fmt"
	"strings"
)

const maxNesting = 3

func (f *function) statements() {
	for n := f.IntN(4); n > 0 && f.budget > 0; n-- {
		f.budget--
		f.statement()
	}
}

func (f *function) statement() {
	switch n := f.IntN(32); {
	case f.hasRecords && f.oneIn(4):
		f.writeRecord()
	case n < 3:
		f.emit("store i32 %s, ptr %s", f.expression(2), f.variable())
	case n < 6:
		f.emit("store %si32 %s, ptr %s", f.sometimes(12, "volatile "), f.expression(1), f.address())
	case n < 8:
		f.accumulate(f.address())
	case n < 10:
		f.emit("call void @%s(i32 %s)", pick(f.program, "effect", "observe"), f.expression(1))
	case n < 14:
		f.ifElse()
	case n < 16:
		f.switchOn()
	case n < 20 && len(f.loops) < maxNesting:
		f.loop()
	case n < 24:
		f.escape()
	case n < 28:
		f.call()
	case n < 29 && f.oneIn(2):
		f.irreducible()
	default:
		f.accumulate(f.variable())
	}
}

func (f *function) accumulate(address string) {
	total := f.value("load i32, ptr %s", address)
	if f.oneIn(2) {
		total = f.value("mul i32 %s, 3", total)
	}
	f.emit("store i32 %s, ptr %s", f.value("add i32 %s, %s", total, f.expression(1)), address)
}

func (f *function) arm(label, next string) {
	f.begin(label)
	if f.oneIn(2) {
		f.accumulate(f.variable())
	}
	f.statements()
	f.jump(next)
}

func (f *function) ifElse() {
	then, otherwise, join := f.fresh("then"), f.fresh("else"), f.fresh("join")
	if f.oneIn(2) {
		otherwise = join
	}
	f.branch(f.condition(), then, otherwise)
	if f.arm(then, join); otherwise != join {
		f.arm(otherwise, join)
	}
	f.begin(join)
}

// wayOut returns a block to which a break or a continue may go, or else fallback.
func (f *function) wayOut(fallback string) string {
	if len(f.loops) == 0 {
		return fallback
	}
	l := pick(f.program, f.loops[len(f.loops)-1], pick(f.program, f.loops...))
	return pick(f.program, l.exit, l.exit, l.step)
}

func (f *function) switchOn() {
	join := f.fresh("join")
	arms := []string{f.fresh("case"), f.fresh("case"), join}
	target := func() string { return pick(f.program, arms[0], arms[1], pick(f.program, arms...), f.wayOut(join)) }
	var cases strings.Builder
	for _, value := range f.Perm(5)[:1+f.IntN(4)] {
		fmt.Fprintf(&cases, " i32 %d, label %s", value, target())
	}
	f.emit("switch i32 %s, label %s [%s ]", pick(f.program, "%a", f.operand()), target(), &cases)
	f.arm(arms[0], pick(f.program, arms[1:]...))
	f.arm(arms[1], join)
	f.begin(join)
}

// escape leaves a loop, a trip or the function on a condition.
func (f *function) escape() {
	out, stay := f.fresh("out"), f.fresh("stay")
	target := f.wayOut(out)
	if f.oneIn(4) {
		target = out
	}
	ways := [2]string{target, stay}
	side := f.IntN(2)
	f.branch(f.condition(), ways[side], ways[1-side])
	if target == out {
		f.begin(out)
		f.leave()
	}
	f.begin(stay)
}

func (f *function) callee() string {
	switch {
	case len(f.helpers) > 0 && !f.oneIn(4):
		h := pick(f.program, f.helpers...)
		q := pick(f.program, "%q", "@array")
		if h.byVal {
			q = byVal + q
		}
		return fmt.Sprintf("@%s(i32 %s, i32 %s, i1 %s, i1 %s, ptr %%p, ptr %s, ptr %s)", h.name,
			pick(f.program, "%n", "3"), f.operand(), pick(f.program, "%c", "true", "false", f.condition()), pick(f.program, "%d", "false"),
			q, pick(f.program, "@double", "@flip"))
	case f.hasCallback && !f.oneIn(3):
		return fmt.Sprintf("%%callback(i32 %s)", f.operand())
	}
	return fmt.Sprintf("@may_throw(i32 %s)", f.operand())
}

func (f *function) call() {
	callee, to := f.callee(), f.variable()
	if !f.oneIn(3) {
		f.emit("store i32 %s, ptr %s", f.value("call i32 %s", callee), to)
		return
	}
	normal, pad, join := f.fresh("normal"), f.fresh("pad"), f.fresh("join")
	result := f.value("invoke i32 %s to label %s unwind label %s", callee, normal, pad)
	f.begin(normal)
	f.emit("store i32 %s, ptr %s", result, to)
	f.jump(join)
	f.begin(pad)
	if f.oneIn(2) {
		landed := f.value("landingpad { ptr, i32 } cleanup")
		f.emit("call void @observe(i32 %s)", f.operand())
		f.emit("resume { ptr, i32 } %s", landed)
	} else {
		f.value("landingpad { ptr, i32 } catch ptr null")
		f.accumulate(f.variable())
		f.jump(pick(f.program, join, f.wayOut(join)))
	}
	f.begin(join)
}

// irreducible emits a cycle with two entries.
func (f *function) irreducible() {
	fuel, sides, done := f.slot("i32"), [2]string{f.fresh("side"), f.fresh("side")}, f.fresh("done")
	f.emit("store i32 3, ptr %s", fuel)
	f.branch(f.condition(), sides[0], sides[1])
	for i, side := range sides {
		f.begin(side)
		f.statements()
		left := f.value("sub i32 %s, 1", f.value("load i32, ptr %s", fuel))
		f.emit("store i32 %s, ptr %s", left, fuel)
		f.branch(f.value("icmp sgt i32 %s, 0", left), sides[1-i], done)
	}
	f.begin(done)
}
