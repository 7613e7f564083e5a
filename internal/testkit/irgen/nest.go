package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// poolCells is the size of the memory that all arrays of a nest lie in, and partCells the room for one.
const poolCells, partCells = 1952, 620

// Nest returns a module whose function @f holds a random loop nest over three arrays. Its arguments choose
// the sizes, the stride, the length that bounds checks test, and how the arrays overlap, so that any input
// is a useful one.
func Nest(seed uint64) string {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 3))}
	g := &nestWriter{function: &function{program: p}, depth: pick(p, 1, 1, 2, 2, 2, 3, 3)}
	g.cell = pick(p, "i32", "i32", "float", "double", "i8", "i16", "i64")
	g.scalar, g.isReal = g.cell, g.cell == "float" || g.cell == "double"
	if g.cell == "i8" || g.cell == "i16" {
		g.scalar = "i32"
	}
	g.oddness, g.isChecked, g.isLoaded = pick(p, 1000, 1000, 12, 5), p.oneIn(4), p.oneIn(5)
	g.top = []int{45, 15, 7}[g.depth-1]
	g.fixedRows, g.hasRows = p.oneIn(4), g.depth > 1 && p.oneIn(6)
	g.setUp()
	totals := []string{g.newScalar("0"), g.newScalar("1"), g.newScalar("2")}
	g.block(nil, totals, g.depth)
	for i, total := range totals {
		g.emit("store %s %s, ptr getelementptr (i64, ptr @totals, i64 %d)", g.scalar, g.load(g.scalar, total), i)
	}
	g.emit("ret i32 0")
	return g.module()
}

type nestWriter struct {
	*function
	// cell is the type in memory, and scalar that of arithmetic.
	cell, scalar string
	isReal       bool
	// cursor is the slot of a pointer that statements move on.
	cursor string
	// top is the greatest value of a counter.
	depth, top int
	// oddness is once in how many times a construct is one that hinders a step.
	oddness int
	// isChecked gives accesses bounds checks, and isLoaded has the nest read its sizes and bases from memory.
	isChecked, isLoaded, fixedRows bool
	// hasRows lets it read through a table of pointers to rows.
	hasRows bool
}

func (g *nestWriter) odd() bool { return g.oneIn(g.oddness) }

func (g *nestWriter) module() string {
	cells := make([]string, 61)
	for i := range cells {
		cells[i] = fmt.Sprintf("%s %d", g.cell, g.IntN(120))
		if g.isReal {
			cells[i] = fmt.Sprintf("%s %#x", g.cell, floatBits(float32(g.IntN(300)-40)/97))
		}
	}
	triple, cpu := "x86_64", pick(g.program, "x86-64", "x86-64-v3", "x86-64-v3", "znver4", "znver4")
	if g.oneIn(8) {
		triple, cpu = "aarch64", "neoverse-n1"
	}
	return fmt.Sprintf(`target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "%s-unknown-linux-gnu"

@pattern = internal constant [61 x %s] [%s]
@pool = global [%d x %[2]s] zeroinitializer, align 8
@totals = global [3 x i64] zeroinitializer
@rows = global [16 x ptr] zeroinitializer
@shape = global [6 x i64] zeroinitializer

declare void @halt() noreturn

define i32 @f(i32 noundef %%x, i32 noundef %%y) "target-cpu"="%[5]s" {
entry:
%s%sfailed:
  call void @halt()
  unreachable
left:
  ret i32 1
}
`, triple, g.cell, strings.Join(cells, ", "), poolCells, cpu, &g.slots, &g.body)
}

// inputs are what the nest is called with, in the order of @shape.
var inputs = []struct{ name, typ string }{{"n", "i32"}, {"m", "i32"}, {"stride", "i32"}, {"a", "ptr"}, {"b", "ptr"}, {"c", "ptr"}}

// setUp fills the pool, and makes the inputs where no pass can see through them.
func (g *nestWriter) setUp() {
	bytes := map[string]int{"i8": 1, "i16": 2, "i32": 4, "float": 4, "i64": 8, "double": 8}[g.cell]
	g.emit("call void @llvm.memcpy(ptr @pool, ptr @pattern, i64 %d, i1 false)", 61*bytes)
	for filled := 61; filled < poolCells; filled *= 2 {
		g.emit("call void @llvm.memcpy(ptr getelementptr (i8, ptr @pool, i64 %d), ptr @pool, i64 %[1]d, i1 false)", filled*bytes)
	}
	hide := func(name, typ, value string) {
		slot := g.slot(typ)
		g.emit("store volatile %s %s, ptr %s", typ, value, slot)
		g.emit("%%%s = load volatile %s, ptr %s", name, typ, slot)
	}
	row := g.rowLength()
	hide("n", "i32", g.choice(0, 1, 2, g.top/2, g.top-2, g.top-1, g.top, g.top))
	hide("m", "i32", g.choice(-1, 3, 4, g.top/2+1, g.top-3, g.top-1, g.top, g.top))
	hide("stride", "i32", g.choice(row, row, row, row, row, row, row+1, 0, 1, g.top/2, g.top, -1))
	hide("length", "i64", g.value("zext i32 %s to i64", g.choice(partCells, partCells, partCells, g.top, g.top*row, g.top*row/2)))
	const margin = 60
	for i, name := range []string{"a", "b", "c"} {
		own := margin + i*partCells
		hide(name, "ptr", g.value("getelementptr %s, ptr @pool, i32 %s", g.cell,
			g.choice(own, own, own, own, own, own, own, own, margin, margin+1, margin-1, margin+3, margin+row, margin+g.top)))
	}
	for i, input := range inputs {
		g.emit("store %s %%%s, ptr getelementptr (i64, ptr @shape, i64 %d)", input.typ, input.name, i)
	}
	for i := 0; g.hasRows && i <= g.top; i++ {
		// One row may lie in the first array.
		base := pick(g.program, "%b", "%c")
		if i == 2 {
			base = g.value("select i1 %s, ptr %%a, ptr %%b", g.value("icmp eq i32 %s, 0", g.choice(0, 1, 1)))
		}
		g.emit("store ptr %s, ptr getelementptr (ptr, ptr @rows, i64 %d)", g.value("getelementptr %s, ptr %s, i64 %d", g.cell, base, g.IntN(6)*row), i)
	}
	g.cursor = g.slot("ptr")
	g.emit("store ptr %%a, ptr %s", g.cursor)
	if g.isLoaded {
		hide("shape", "ptr", "@shape")
	}
}

func (g *nestWriter) rowLength() int {
	if g.depth == 1 {
		return 2
	}
	return g.top + 7
}

// choice returns one of the numbers, by a hash of the arguments.
func (g *nestWriter) choice(numbers ...int) string {
	mixed := g.value("mul i32 %s, %d", g.value("add i32 %s, %d", g.value("xor i32 %%x, %s", g.value("shl i32 %%y, 11")), g.Int32()), g.Int32()|1)
	lanes := make([]string, len(numbers))
	for i, n := range numbers {
		lanes[i] = fmt.Sprint("i32 ", n)
	}
	index := g.value("urem i32 %s, %d", g.value("lshr i32 %s, 17", mixed), len(numbers))
	return g.value("extractelement <%d x i32> <%s>, i32 %s", len(numbers), strings.Join(lanes, ", "), index)
}

func (g *nestWriter) input(name string) string {
	for i, input := range inputs {
		if input.name == name && g.isLoaded {
			return g.load(input.typ, g.value("getelementptr inbounds i64, ptr %%shape, i64 %d", i))
		}
	}
	return "%" + name
}

func (g *nestWriter) load(typ, address string) string {
	return g.value("load %s, ptr %s", typ, address)
}

func (g *nestWriter) newScalar(digit string) string {
	slot := g.slot(g.scalar)
	g.emit("store %s %s, ptr %s", g.scalar, g.number(digit), slot)
	return slot
}

// A counter is the slot of a loop's variable.
type counter struct {
	slot, typ string
	isSigned  bool
}

// as returns a counter's value in an integer type.
func (g *nestWriter) as(c counter, typ string) string {
	return g.resized(g.load(c.typ, c.slot), c.typ, typ, c.isSigned)
}

func (g *nestWriter) resized(v, from, to string, isSigned bool) string {
	bits := map[string]int{"i8": 8, "i16": 16, "i32": 32, "i64": 64}
	switch {
	case from == to:
		return v
	case bits[from] > bits[to]:
		return g.value("trunc %s %s to %s", from, v, to)
	case isSigned:
		return g.value("sext %s %s to %s", from, v, to)
	}
	return g.value("zext %s %s to %s", from, v, to)
}

func (g *nestWriter) block(counters []counter, scalars []string, levels int) {
	if levels == 0 {
		for range pick(g.program, 1, 1, 1, 2, 3) {
			g.statement(counters, scalars)
		}
		return
	}
	local := ""
	if len(counters) > 0 && g.oneIn(2) {
		local = g.newScalar("0")
		scalars = append([]string{local, local, local, local, local, local, local}, scalars...)
	}
	for sibling := range pick(g.program, 1, 1, 1, 2) {
		if len(counters) > 0 && g.oneIn(6) {
			g.statement(counters, scalars)
		}
		inner := levels - 1
		if sibling > 0 {
			inner = pick(g.program, inner, g.IntN(levels))
		}
		g.counted(counters, func(c counter) { g.block(append(counters[:len(counters):len(counters)], c), scalars, inner) })
	}
	if local != "" {
		g.store(g.address(counters, "a"), g.load(g.scalar, local))
	}
}

// counted writes a loop whose counter stays between 0 and top.
func (g *nestWriter) counted(outer []counter, body func(counter)) {
	c := counter{typ: pick(g.program, "i32", "i32", "i64"), isSigned: !g.oneIn(3)}
	if g.odd() {
		c.typ = "i8"
	}
	c.slot = g.slot(c.typ)
	end := func(usual func() string) func() string {
		if len(outer) > 0 && g.oneIn(5) {
			other := pick(g.program, outer...)
			return func() string { return g.as(other, c.typ) }
		}
		return usual
	}
	start, size, fixed := pick(g.program, "0", "0", "0", "1", "2"), pick(g.program, "n", "m", "m", ""), pick(g.program, 3, g.top-1)
	if !c.isSigned && size == "m" {
		size = "n"
	}
	low, high := end(func() string { return start }), end(func() string {
		if size == "" {
			return fmt.Sprint(fixed)
		}
		return g.resized(g.input(size), "i32", c.typ, true)
	})
	first, bound, step, flags := low, high, pick(g.program, 1, 1, 1, 1, 1, 1, 1, 2, 3), pick(g.program, "", "nuw")
	pred := pick(g.program, "ult", "ult", "ult", "ule")
	if c.isSigned {
		pred, flags = "s"+pred[1:], "nsw"
	}
	switch {
	case c.isSigned && g.oneIn(5):
		first, bound, step, pred = func() string { return g.value("sub nsw %s %s, 1", c.typ, high()) }, low, -step, "sge"
	case !c.isSigned && step == 1 && g.oneIn(4):
		first, pred = func() string { return "0" }, "ne"
	}
	head, inside, exit := g.fresh("head"), g.fresh("body"), g.fresh("exit")
	g.emit("store %s %s, ptr %s", c.typ, first(), c.slot)
	g.jump(head)
	g.begin(head)
	tested := g.as(c, c.typ)
	if step > 0 && pred != "ne" && g.oneIn(8) {
		tested = g.value("add %s %s, %d", c.typ, tested, step)
	}
	g.emit("br i1 %s, label %s, label %s", g.value("icmp %s %s %s, %s", pred, c.typ, tested, bound()), inside, exit)
	g.begin(inside)
	body(c)
	g.emit("store %s %s, ptr %s", c.typ, g.value("add %s %[2]s %s, %d", flags, c.typ, g.as(c, c.typ), step), c.slot)
	g.jump(head)
	g.begin(exit)
}

// when writes code that runs under a condition, and other code, which may be nil, for where that fails.
func (g *nestWriter) when(cond string, then, otherwise func()) {
	arms, join := []string{g.fresh("then"), g.fresh("else")}, g.fresh("join")
	g.emit("br i1 %s, label %s, label %s", cond, arms[0], arms[1])
	for i, arm := range []func(){then, otherwise} {
		if g.begin(arms[i]); arm != nil {
			arm()
		}
		g.jump(join)
	}
	g.begin(join)
}

func (g *nestWriter) leaveIf(cond, to string) {
	next := g.fresh("next")
	g.emit("br i1 %s, label %s, label %s", cond, to, next)
	g.begin(next)
}
