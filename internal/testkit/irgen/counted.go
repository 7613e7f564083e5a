package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Counted returns a module whose function @f is a loop in SSA form, or a nest of two, with all that passes on
// counters look for: guards, bounds checks, fills and copies, and results that are used afterwards.
func Counted(seed uint64) string {
	g := &countedLoop{byteCode: byteCode{Rand: rand.New(rand.NewPCG(seed, 2))}, invariants: []string{"%a", "%a", "%b", "%b", "%n", "%n", "%risky"}}
	g.line(`target datalayout = "n8:16:32:64"`)
	g.line("declare void @use(i64) nounwind willreturn memory(inaccessiblemem: write) nosync")
	g.line("declare void @halt(i8) memory(inaccessiblemem: write)")
	g.line("define i8 @f(i8 %%a, i8 %%b, i8 %%n, ptr %s %%p, ptr %%q) %s {",
		g.pick("noalias", "noalias", ""), g.pick("", "mustprogress"))
	g.line("entry:")
	g.line("%%middle = getelementptr i8, ptr %%p, i64 512")
	g.line("%%wide = %s i8 %%n to i64", g.pick("sext", "zext"))
	g.line("%%end = getelementptr i8, ptr %%middle, i64 %%wide")
	g.line("%%risky = add nuw nsw i8 %%a, %%b") // poison on most inputs
	for i := range g.IntN(3) {
		g.line("%%inv%d = %s i8 %s, %s", i, g.arithmetic(), g.invariant(), g.invariant())
		g.invariants = append(g.invariants, fmt.Sprintf("%%inv%d", i))
	}
	g.block, g.isQuiet = "entry", g.IntN(3) == 0
	g.line("ret i8 %s", g.loop("l", g.IntN(4) == 0))
	g.line("%s}", g.sideExits.String())
	return g.text.String()
}

type countedLoop struct {
	byteCode
	sideExits  strings.Builder
	invariants []string
	cursor     string // a pointer into %p that the latest loop moves
	isQuiet    bool   // the loop has no effects
}

func (g *countedLoop) invariant() string {
	if g.IntN(3) == 0 {
		return g.constant()
	}
	return g.pick(g.invariants...)
}

func (g *countedLoop) predicate() string {
	return g.pick("ult", "ult", "slt", "slt", "ne", "ne", "eq", "ule", "sle", "ugt", "sgt", "uge", "sge")
}

// loop emits a loop, and returns a value that is known after it.
func (g *countedLoop) loop(name string, hasInner bool) string {
	start, bound, pred, step := g.invariant(), g.invariant(), g.predicate(), g.pick("1", "1", "1", "1", "2", "3", "%b", "%risky")
	if strings.Contains(pred, "g") || g.IntN(8) == 0 {
		step = g.pick("-1", "-1", "-2")
	}
	guard := "true"
	if g.IntN(3) > 0 {
		guard = g.value("icmp %s i8 %s, %s", g.pick(pred, pred, g.predicate()), start, bound)
	}
	before, i, j, sum := g.block, "%"+name+".i", "%"+name+".j", "%"+name+".sum"
	g.line("br i1 %s, label %%%s, label %%%[2]s.exit", guard, name)
	g.label(name)
	for _, phi := range [][2]string{{i, start}, {j, g.pick(start, g.invariant())}, {sum, g.invariant()}} {
		g.line("%s = phi i8 [ %s, %%%s ], [ %[1]s.next, %%%[4]s.latch ]", phi[0], phi[1], before, name)
	}
	cursor := "%" + name + ".cursor"
	g.line("%s = phi ptr [ %%middle, %%%s ], [ %[1]s.next, %%%[3]s.latch ]", cursor, before, name)
	g.cursor = cursor
	isRotated := g.IntN(4) > 0
	if !isRotated {
		g.branchOn(pred, "i8", i, bound, name+".body", name+".exit")
		g.label(name + ".body")
	}
	values := []string{i, i, i, j}
	for range 1 + g.IntN(4) {
		values = append(values, g.statement(values, bound))
	}
	if hasInner {
		outer := g.invariants
		g.invariants = append(values, outer...)
		values = append(values, g.loop(name+".in", false))
		g.invariants, g.cursor = outer, cursor
	}
	g.line("br label %%%s.latch", name)
	g.label(name + ".latch")
	g.line("%s.next = add %s i8 %[1]s, %[3]s", i, g.flags(), step)
	g.line("%s.next = %s", j, g.secondCounter(j, step))
	g.line("%s.next = add i8 %[1]s, %s", sum, g.pick(values...))
	g.line("%s.next = getelementptr %s i8, ptr %[1]s, i64 %[3]s", cursor, g.pick("", "inbounds"), g.pick("1", "1", "2", "-1"))
	leaving, from := g.pick(i, j, sum, g.invariant()), name
	if isRotated {
		leaving, from = g.pick(leaving, i+".next", j+".next", sum+".next"), name+".latch"
		switch g.IntN(10) {
		case 0:
			shifted := g.value("%s i8 %s, %s", g.pick("lshr", "shl", "ashr"), g.invariant(), i)
			g.branchOn("ne", "i8", g.pick(j, j+".next", shifted), "0", name, name+".exit")
		case 1:
			g.branchOn(g.pick("ne", "ult", "ugt", "ule"), "ptr", cursor+".next", "%end", name, name+".exit")
		case 2:
			g.branchOn(pred, "i64", g.extended(i+".next"), g.pick("%wide", "20"), name, name+".exit")
		default:
			g.branchOn(pred, "i8", g.pick(i+".next", i+".next", i), bound, name, name+".exit")
		}
	} else {
		g.line("br label %%%s", name)
	}
	g.label(name + ".exit")
	return g.value("phi i8 [ 7, %%%s ], [ %s, %%%s ]", before, leaving, from)
}

func (g *countedLoop) secondCounter(j, step string) string {
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("%s i8 %s, 1", g.pick("lshr", "shl", "ashr"), j)
	case 1:
		return fmt.Sprintf("and i8 %s, %s", j, g.value("add i8 %s, -1", j))
	}
	return fmt.Sprintf("add %s i8 %s, %s", g.flags(), j, g.pick(step, step, "1", "-1", g.invariant(), "%risky"))
}

// statement emits a few instructions on the values so far, and returns one more.
func (g *countedLoop) statement(values []string, bound string) string {
	x, y := g.pick(values...), g.pick(bound, g.invariant())
	switch g.IntN(10) {
	case 0, 1:
		return g.value("%s i8 %s, %s", g.arithmetic(), x, g.pick("1", "-1", "2", y))
	case 2:
		return g.value("%s i8 %s, %s", g.pick("urem", "srem", "sdiv", "ashr", "and", "shl"), x, g.pick("3", "127", y))
	case 3:
		return g.value("call i8 @llvm.%s.i8(i8 %s, i8 %s)", g.pick("umin", "smin", "umax", "smax", "uadd.sat", "usub.sat"), x, y)
	case 4:
		op := g.pick("uadd", "sadd", "usub", "ssub", "umul")
		pair := g.value("call {i8, i1} @llvm.%s.with.overflow.i8(i8 %s, i8 %s)", op, x, g.pick("1", y))
		g.check(g.value("xor i1 %s, true", g.value("extractvalue {i8, i1} %s, 1", pair)), x)
		return g.value("extractvalue {i8, i1} %s, 0", pair)
	case 5, 6, 7:
		passes := g.compare(x, y)
		if g.IntN(4) == 0 {
			passes = g.value(g.pick("and i1 %s, %s", "select i1 %s, i1 %s, i1 false"), passes, g.compare(x, g.invariant()))
		}
		g.check(passes, g.pick(x, "9"))
	default:
		g.effect(values)
	}
	return x
}

func (g *countedLoop) compare(x, y string) string {
	if g.IntN(4) == 0 {
		return g.value("icmp %s i64 %s, %s", g.predicate(), g.extended(x), g.extended(y))
	}
	return g.value("icmp %s i8 %s, %s", g.predicate(), x, y)
}

// check leaves the function with a result unless a condition holds. Some checks are skipped in some trips.
func (g *countedLoop) check(passes, result string) {
	name := g.fresh("check")
	if g.IntN(5) == 0 {
		g.line("br i1 %s, label %%%s, label %%%[2]s.ok", g.compare(result, g.invariant()), name)
		g.label(name)
	}
	g.branch(passes, name+".ok", name+".failed")
	fmt.Fprintf(&g.sideExits, "%s.failed:\ncall void @use(i64 %d)\nret i8 %s\n", name, g.names, result)
	g.label(name + ".ok")
}

func (g *countedLoop) effect(values []string) {
	if g.isQuiet {
		return
	}
	index, t := g.extended(g.pick(values...)), g.pick("i8", "i16")
	address := func(base string) string {
		if base == "%p" && g.IntN(4) == 0 {
			return g.cursor
		}
		middle := g.value("getelementptr i8, ptr %s, i64 %s", base, g.pick("512", "512", "513", "510"))
		return g.value("getelementptr %s, ptr %s, i64 %s", t, middle, index)
	}
	switch g.IntN(7) {
	case 6:
		g.line("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %s, i1 false)", address("%p"), address(g.pick("%p", "%q")), g.pick("1", "2"))
	case 0:
		g.line("call void @use(i64 %s)", index)
	case 1:
		g.line("call void @halt(i8 %s)", g.pick(values...))
	case 2, 3:
		g.line("store %s %s, ptr %s, align 1", t, g.pick("0", "-1", "5"), address(g.pick("%p", "%q")))
	default:
		loaded := g.value("load %s, ptr %s, align 1", t, address(g.pick("%p", "%q")))
		g.line("store %s %s, ptr %s, align 1", t, loaded, address("%p"))
	}
}
