package irgen

import (
	"fmt"
	"strconv"
)

// loop is a counted loop being written.
type loop struct {
	typ, slot      string // of the counter
	width          int    // 0 for a pointer, which counts from %p
	start, bound   string
	stride         int
	predicate      string // that stays in the loop
	flags          string
	header         string
	step, exit, id string
}

// count returns a loop's counter as an i32.
func (f *function) count(l *loop) string {
	counter := f.value("load %s, ptr %s", l.typ, l.slot)
	if l.width == 0 {
		return f.value("load i32, ptr %s, align 1", counter)
	}
	return f.resize(counter, l.width, 32)
}

func (f *function) resize(x string, from, to int) string {
	switch {
	case from == to:
		return x
	case from > to:
		return f.value("trunc i%d %s to i%d", from, x, to)
	}
	return f.value("%s i%d %s to i%d", pick(f.program, "sext", "zext"), from, x, to)
}

// distance returns a small i32, known or not.
func (f *function) distance() string {
	switch n := f.IntN(8); {
	case n < 3:
		return strconv.Itoa(f.IntN(pick(f.program, 5, 10, 20) >> len(f.loops)))
	case n < 5:
		return "%n"
	}
	return f.value("and i32 %s, %d", pick(f.program, "%n", f.operand()), pick(f.program, 3, 7, 15>>len(f.loops)))
}

// plan chooses how a loop counts. Narrow counters go any way, since wrapping soon ends them or never does.
func (f *function) plan() *loop {
	l := &loop{width: pick(f.program, 0, 3, 4, 8, 8, 32, 32, 32, 64), stride: pick(f.program, 1, 1, 1, 2, 3, 4)}
	low, high := pick(f.program, "0", "0", "1", f.distance()), f.distance()
	if l.width == 0 {
		l.typ, l.stride = "ptr", 4*l.stride
		low, high = "%p", f.value("getelementptr %si32, ptr %%p, i32 %s", f.sometimes(2, "inbounds "), high)
	} else {
		l.typ = "i" + strconv.Itoa(l.width)
		low, high = f.resize(low, 32, l.width), f.resize(high, 32, l.width)
		if f.oneIn(4) { // near the end of the signed or the unsigned range
			edge := int64(f.IntN(2)<<(l.width-1)-1-f.IntN(8)) << (64 - l.width) >> (64 - l.width)
			low, high = f.value("add %s %s, %d", l.typ, low, edge), f.value("add %s %s, %d", l.typ, high, edge)
		}
		l.flags = pick(f.program, "", "", "", "nsw ", "nsw ", "nuw ", "nuw nsw ")
	}
	l.start, l.bound, l.predicate = low, high, pick(f.program, "slt", "slt", "ult", "ult", "sle", "ule", "ne")
	if f.oneIn(3) {
		l.start, l.bound, l.stride = high, low, -l.stride
		l.predicate = pick(f.program, "sgt", "sgt", "ugt", "sge", "ne")
		l.flags = pick(f.program, "", "nsw ")
	}
	switch {
	case l.width > 0 && l.width < 8 && f.oneIn(3):
		l.predicate = pick(f.program, predicates...)
	case l.predicate == "ne" && l.width > 0 && !f.oneIn(4):
		l.stride /= max(l.stride, -l.stride)
	}
	return l
}

var inverses = map[string]string{
	"eq": "ne", "ne": "eq", "slt": "sge", "sge": "slt", "sle": "sgt", "sgt": "sle", "ult": "uge", "uge": "ult", "ule": "ugt", "ugt": "ule",
}

// test goes to next while the counter is short of the bound.
func (f *function) test(l *loop, counter, next, exit, metadata string) {
	typ, bound, predicate := l.typ, l.bound, l.predicate
	if l.width > 0 && l.width < 64 && f.oneIn(6) {
		extend := map[bool]string{true: "sext", false: "zext"}[predicate[0] == 's']
		typ, counter, bound = "i64", f.value("%s %s %s to i64", extend, l.typ, counter), f.value("%s %s %s to i64", extend, l.typ, bound)
	}
	if f.oneIn(3) {
		predicate, next, exit = inverses[predicate], exit, next
	}
	f.emit("br i1 %s, label %s, label %s%s", f.value("icmp %s %s %s, %s", predicate, typ, counter, bound), next, exit, metadata)
}

// advance steps the counter, and returns its old and its new value.
func (f *function) advance(l *loop) (old, next string) {
	old = f.value("load %s, ptr %s", l.typ, l.slot)
	if l.width == 0 {
		next = f.value("getelementptr %si8, ptr %s, i64 %d", f.sometimes(2, "inbounds "), old, l.stride)
	} else {
		next = f.value("add %s%s %s, %d", l.flags, l.typ, old, l.stride)
	}
	f.emit("store %s %s, ptr %s", l.typ, next, l.slot)
	return old, next
}

func (f *function) pragma() string {
	if !f.oneIn(4) {
		return ""
	}
	property := pick(f.program, `"llvm.loop.mustprogress"`, `"llvm.loop.unroll.full"`, `"llvm.loop.unroll.enable"`,
		fmt.Sprintf(`"llvm.loop.unroll.count", i32 %d`, 2+f.IntN(4)))
	f.nextNode++
	fmt.Fprintf(&f.metadata, "!%d = distinct !{!%[1]d, !{!%s}}\n", f.nextNode, property)
	return fmt.Sprintf(", !llvm.loop !%d", f.nextNode)
}

func (f *function) loop() {
	l := f.plan()
	l.slot, l.header, l.step, l.exit, l.id = f.slot(l.typ), f.fresh("loop"), f.fresh("step"), f.fresh("exit"), f.pragma()
	f.emit("store %s %s, ptr %s", l.typ, l.start, l.slot)
	testsFirst := f.oneIn(2)
	if testsFirst || f.oneIn(4) {
		f.jump(l.header)
	} else {
		f.test(l, l.start, l.header, l.exit, "")
	}
	f.begin(l.header)
	f.loops = append(f.loops, l)
	if testsFirst {
		if f.oneIn(4) {
			f.statement()
		}
		body := f.fresh("body")
		f.test(l, f.value("load %s, ptr %s", l.typ, l.slot), body, l.exit, "")
		f.begin(body)
	}
	f.statements()
	if testsFirst && f.oneIn(8) {
		f.secondLatch(l)
	}
	f.accumulate(f.variable())
	f.statements()
	f.jump(l.step)
	f.begin(l.step)
	if old, next := f.advance(l); testsFirst {
		f.emit("br label %s%s", l.header, l.id)
	} else {
		f.test(l, pick(f.program, next, next, old), l.header, l.exit, l.id)
	}
	f.begin(l.exit)
	if l.width > 0 && f.oneIn(3) {
		f.emit("store i32 %s, ptr %s", f.count(l), f.variable())
	}
	f.loops = f.loops[:len(f.loops)-1]
}

func (f *function) secondLatch(l *loop) {
	latch, stay := f.fresh("latch"), f.fresh("stay")
	f.branch(f.condition(), latch, stay)
	f.begin(latch)
	f.advance(l)
	f.emit("br label %s%s", l.header, l.id)
	f.begin(stay)
}
