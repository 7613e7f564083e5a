package irgen

import (
	"fmt"
	"math"
)

func floatBits(f float32) uint64 { return math.Float64bits(float64(f)) }

func (g *nestWriter) number(digit string) string {
	if g.isReal {
		return digit + ".0"
	}
	return digit
}

func (g *nestWriter) subscript(counters []counter, typ string) string {
	if len(counters) == 0 || g.oneIn(20) {
		return fmt.Sprint(g.IntN(4))
	}
	i := g.as(counters[0], typ)
	if g.odd() {
		switch g.IntN(6) {
		case 4:
			return g.value("call %s @llvm.smax(%[1]s %s, %[1]s 0)", typ, g.value("sub nsw %s %s, 2", typ, i))
		case 5:
			return g.value("call %s @llvm.%s(%[1]s %[3]s, %[1]s %[4]d)", typ, pick(g.program, "smin", "umin"), i, g.top/2)
		case 0:
			return g.value("sub nsw %s %d, %s", typ, g.top+2, i)
		case 1:
			return g.value("and %s %s, 7", typ, i)
		case 2:
			return g.value("lshr %s %s, 1", typ, i)
		}
		return g.value("add nsw %s %s, %s", typ, i, g.as(pick(g.program, counters...), typ))
	}
	return g.value("add %s %s %s, %d", pick(g.program, "nsw", "nsw", ""), typ, i, pick(g.program, 2, 2, 2, 2, 2, 1, 3, 0, 6))
}

func (g *nestWriter) address(counters []counter, arrays ...string) string {
	typ := pick(g.program, "i64", "i32")
	rows, columns := counters[:0], counters
	if len(counters) > 1 {
		order := g.Perm(len(counters))
		rows, columns = counters[order[0]:], counters[order[1]:]
	} else if g.oneIn(8) {
		rows, columns = columns, rows
	}
	stride := fmt.Sprint(g.rowLength())
	if !g.fixedRows {
		stride = g.resized(g.input("stride"), "i32", typ, true)
	}
	column := g.subscript(columns, typ)
	if g.odd() || g.depth == 1 && g.oneIn(6) {
		column = g.value("add nsw %s %s, %d", typ, g.value("mul nsw %s %s, %d", typ, column, pick(g.program, 2, 3)), g.IntN(2))
	}
	index := g.value("add nsw %s %s, %s", typ, g.value("mul nsw %s %s, %s", typ, g.subscript(rows, typ), stride), column)
	index = g.resized(index, typ, "i64", true)
	if g.isChecked {
		g.leaveIf(g.value("icmp uge i64 %s, %%length", index), pick(g.program, "%failed", "%failed", "%left"))
	}
	return g.value("getelementptr inbounds %s, ptr %s, i64 %s", g.cell, g.input(pick(g.program, arrays...)), index)
}

func (g *nestWriter) read(address string) string {
	if g.isReal {
		return g.load(g.cell, address)
	}
	return g.resized(g.load(g.cell, address), g.cell, g.scalar, g.oneIn(3))
}

func (g *nestWriter) store(address, v string) {
	if !g.isReal {
		v = g.resized(v, g.scalar, g.cell, false)
	}
	g.emit("store %s %s, ptr %s", g.cell, v, address)
}

func (g *nestWriter) leaf(counters []counter, scalars []string) string {
	switch kind := g.IntN(20); {
	case kind < 2:
		return g.load(g.scalar, pick(g.program, scalars...))
	case kind < 4 && len(counters) > 0 && g.isReal:
		return g.value("sitofp i32 %s to %s", g.as(pick(g.program, counters...), "i32"), g.scalar)
	case kind < 4 && len(counters) > 0:
		return g.as(pick(g.program, counters...), g.scalar)
	case kind < 5:
		return g.number(fmt.Sprint(1 + g.IntN(8)))
	case kind < 8:
		return g.read(g.address(counters, "a", "b", "c"))
	case g.hasRows && len(counters) > 1:
		order := g.Perm(len(counters))
		row := g.load("ptr", g.value("getelementptr inbounds ptr, ptr @rows, i64 %s", g.as(counters[order[0]], "i64")))
		return g.read(g.value("getelementptr inbounds %s, ptr %s, i64 %s", g.cell, row, g.subscript(counters[order[1]:], "i64")))
	case !g.isReal && g.odd():
		index := g.value("and %s %s, 15", g.scalar, g.read(g.address(counters, "c")))
		return g.read(g.value("getelementptr inbounds %s, ptr %s, %s %s", g.cell, g.input("b"), g.scalar, index))
	}
	return g.read(g.address(counters, "b", "c"))
}

func (g *nestWriter) expression(counters []counter, scalars []string, depth int) string {
	if depth == 0 || g.oneIn(4) {
		return g.leaf(counters, scalars)
	}
	x, y, t := g.expression(counters, scalars, depth-1), g.expression(counters, scalars, depth-1), g.scalar
	switch kind := g.IntN(12); {
	case kind == 0:
		return g.value("select i1 %s, %s %s, %[2]s %[4]s", g.less(x, y), t, x, y)
	case kind == 1 && g.isReal:
		return g.value("call %s @llvm.fabs(%[1]s %s)", t, x)
	case kind == 1:
		return g.value("call %s @llvm.%s(%[1]s %[3]s, %[1]s %[4]s)", t, pick(g.program, "smin", "umax", "uadd.sat"), x, y)
	case kind == 2 && !g.isReal:
		quotient := g.newScalar("1")
		g.when(g.value("icmp ne %s %s, 0", t, y), func() {
			g.emit("store %s %s, ptr %s", t, g.value("udiv %s %s, %s", t, x, y), quotient)
		}, nil)
		return g.load(t, quotient)
	case kind == 4 && !g.isReal:
		low, high := pick(g.program, 0, 0, -128, -32768), pick(g.program, 255, 255, 127, 32767, 65535)
		raised := g.value("call %s @llvm.smax(%[1]s %s, %[1]s %[3]d)", t, g.arithmetic(pick(g.program, "add", "sub"), x, y), low)
		return g.value("call %s @llvm.smin(%[1]s %s, %[1]s %[3]d)", t, raised, high)
	case kind == 5 && !g.isReal:
		return g.value("zext i1 %s to %s", g.less(x, y), t)
	case kind == 3 && !g.isReal:
		return g.value("%s %s %s, %d", pick(g.program, "lshr", "ashr", "shl", "sdiv"), t, x, pick(g.program, 1, 3, 8))
	}
	return g.arithmetic(pick(g.program, "add", "sub", "mul", "mul"), x, y)
}

func (g *nestWriter) arithmetic(op, x, y string) string {
	if g.isReal {
		op = "f" + op
	}
	return g.value("%s %s %s, %s", op, g.scalar, x, y)
}

func (g *nestWriter) less(x, y string) string {
	if g.isReal {
		return g.value("fcmp %s %s %s, %s", pick(g.program, "olt", "ole", "ogt", "ult"), g.scalar, x, y)
	}
	return g.value("icmp %s %s %s, %s", pick(g.program, "slt", "ult", "sle", "sgt", "uge"), g.scalar, x, y)
}

func (g *nestWriter) condition(counters []counter, scalars []string) string {
	if len(counters) == 0 || g.oneIn(2) {
		return g.less(g.expression(counters, scalars, 1), g.leaf(counters, scalars))
	}
	other := pick(g.program, "3", g.as(pick(g.program, counters...), "i32"), g.value("sub nsw i32 %s, 1", g.input("m")))
	return g.value("icmp %s i32 %s, %s", pick(g.program, "slt", "eq", "ne", "sgt"), g.as(pick(g.program, counters...), "i32"), other)
}

func (g *nestWriter) statement(counters []counter, scalars []string) {
	set := func(slot, v string) { g.emit("store %s %s, ptr %s", g.scalar, v, slot) }
	value := func() string { return g.expression(counters, scalars, 2) }
	target := pick(g.program, scalars...)
	switch kind := g.IntN(20); {
	case g.odd():
		g.leaveIf(g.less(value(), g.number("0")), "%left")
	case kind < 3:
		again := func() { g.statement(counters, scalars) }
		g.when(g.condition(counters, scalars), again, pick(g.program, again, nil, nil))
	case kind < 7:
		set(target, g.arithmetic(pick(g.program, "add", "add", "sub", "mul"), g.load(g.scalar, target), value()))
	case kind < 8:
		set(target, value())
	case kind < 9:
		candidate, place := value(), pick(g.program, scalars...)
		g.when(g.less(candidate, g.load(g.scalar, target)), func() {
			if set(target, candidate); place != target {
				set(place, g.leaf(counters, scalars))
			}
		}, nil)
	case kind < 10 && g.oneIn(3):
		at := g.load("ptr", g.cursor)
		g.emit("store ptr %s, ptr %s", g.value("getelementptr %s, ptr %s, i64 1", g.cell, at), g.cursor)
		g.store(at, value())
	case kind < 10:
		g.alike(counters, scalars)
	case kind < 14:
		v, address := value(), g.address(counters, "a", "a", "a", "b")
		g.store(address, g.arithmetic(pick(g.program, "add", "sub"), g.read(address), v))
	default:
		v := value()
		g.store(g.address(counters, "a", "a", "a", "b"), v)
	}
}

// alike does the same to neighbouring cells: under the cases of a switch, or as a loop that was unrolled by hand.
func (g *nestWriter) alike(counters []counter, scalars []string) {
	if len(counters) == 0 || g.oneIn(2) {
		address, join, cases := g.address(counters, "a"), g.fresh("join"), []string{g.fresh("case"), g.fresh("case"), g.fresh("case")}
		key := g.resized(g.value("select i1 %s, i8 1, i8 %d", g.condition(counters, scalars), g.IntN(3)), "i8", "i32", false)
		g.emit("switch i32 %s, label %s [i32 0, label %s i32 1, label %s]", key, cases[0], cases[1], cases[2])
		for _, label := range cases {
			g.begin(label)
			g.store(address, g.leaf(counters, scalars))
			g.jump(join)
		}
		g.begin(join)
		return
	}
	count, op := 2+g.IntN(3), pick(g.program, "add", "mul")
	first := g.value("mul nsw i64 %s, %d", g.as(counters[len(counters)-1], "i64"), count)
	for member := range count {
		cell := func(array string, offset int) string {
			return g.value("getelementptr inbounds %s, ptr %s, i64 %s", g.cell, g.input(array), g.value("add nsw i64 %s, %d", first, offset))
		}
		factor := pick(g.program, g.number("3"), g.read(cell("c", member)))
		g.store(cell("a", member), g.arithmetic(op, g.read(cell("b", pick(g.program, member, member, count-1-member))), factor))
	}
}
