package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Ranged returns a module for the passes that follow ranges: tests that narrow values, and the operations that
// profit, in functions that call each other and share a variable. Its locals are in stack slots, and some start undefined.
func Ranged(seed uint64) string {
	g := &rangedCode{byteCode: byteCode{Rand: rand.New(rand.NewPCG(seed, 3))}}
	g.line("@shared = internal global i8 %s", g.constant())
	g.line("declare void @use(i64) nounwind willreturn memory(inaccessiblemem: write) nosync")
	for i := range g.IntN(3) {
		g.function("internal", fmt.Sprint("helper", i))
	}
	g.function("", "f")
	return g.text.String()
}

type rangedCode struct {
	byteCode
	callees []string
	budget  int // of statements
}

var rangedSlots = []string{"%x", "%y", "%z"}

func (g *rangedCode) function(linkage, name string) {
	g.line("define %s i8 @%s(i8 %s %%a, i8 %%b) {", linkage, name, g.pick("", "", "", "range(i8 -3, 90)"))
	for i, slot := range rangedSlots {
		g.line("%s = alloca i8", slot)
		g.line("store i8 %s, ptr %s", [...]string{"%a", "%b", g.pick(g.constant(), g.constant(), "undef", "poison")}[i], slot)
	}
	for g.budget = 10; g.budget > 0; {
		g.statement()
	}
	g.line("ret i8 %s\n}", g.expression())
	g.callees = append(g.callees, name)
}

func (g *rangedCode) variable() string {
	return g.value("load i8, ptr %s", g.pick("%x", "%x", "%x", "%y", "%y", "%y", "%z", "@shared"))
}

func (g *rangedCode) operand() string {
	if g.IntN(2) == 0 {
		return g.constant()
	}
	return g.variable()
}

func (g *rangedCode) expression() string {
	x, y := g.variable(), g.operand()
	switch g.IntN(12) {
	case 0, 1, 2:
		return g.value("%s i8 %s, %s", g.arithmetic(), x, y)
	case 3:
		return g.value("%s i8 %s, %s", g.pick("and", "and", "or", "xor", "udiv", "sdiv", "urem", "srem"), x, y)
	case 4:
		return g.value("%s i8 %s, %s", g.pick("shl", "shl nsw", "lshr", "ashr"), x, g.value("and i8 %s, %s", y, g.pick("1", "3", "7")))
	case 5:
		name := g.pick("umin", "smin", "umax", "smax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat")
		return g.value("call i8 @llvm.%s.i8(i8 %s, i8 %s)", name, x, y)
	case 6:
		return g.value("call i8 @llvm.%s.i8(i8 %s, i1 %s)", g.pick("abs", "abs", "ctlz", "cttz"), x, g.pick("false", "false", "true"))
	case 7:
		name := g.pick("uadd", "sadd", "usub", "ssub", "umul", "smul")
		pair := g.value("call {i8, i1} @llvm.%s.with.overflow.i8(i8 %s, i8 %s)", name, x, y)
		return g.value("select i1 %s, i8 9, i8 %s", g.value("extractvalue {i8, i1} %s, 1", pair), g.value("extractvalue {i8, i1} %s, 0", pair))
	case 8:
		wide := g.value("%s i64 %s, %s", g.pick("add", "mul", "udiv", "srem"), g.extended(x), g.extended(y))
		return g.value("trunc i64 %s to i8", wide)
	case 9:
		return g.value("select i1 %s, i8 %s, i8 %s", g.condition(), x, y)
	case 10:
		if len(g.callees) > 0 {
			return g.value("call i8 @%s(i8 %s, i8 %s)", g.pick(g.callees...), g.operand(), y)
		}
		return g.value("freeze i8 %s", x)
	}
	return y
}

func (g *rangedCode) condition() string {
	x := g.variable()
	switch g.IntN(8) {
	case 0:
		form := g.pick("and i1 %s, %s", "or i1 %s, %s", "select i1 %s, i1 %s, i1 false", "select i1 %s, i1 true, i1 %s")
		return g.value(form, g.condition(), g.condition())
	case 1:
		x = g.value("add %s i8 %s, %s", g.flags(), x, g.constant())
	}
	return g.value("icmp %s i8 %s, %s", g.pick(predicates...), x, g.operand())
}

// arm emits a block with a few statements.
func (g *rangedCode) arm(name, next string) {
	g.label(name)
	for n := g.IntN(4); n > 0 && g.budget > 0; n-- {
		g.statement()
	}
	g.line("br label %%%s", next)
}

func (g *rangedCode) statement() {
	g.budget--
	one, other, join := g.fresh("one"), g.fresh("other"), g.fresh("join")
	switch g.IntN(12) {
	case 0, 1, 2:
		g.branch(g.condition(), one, g.pick(other, join))
	case 3:
		var cases strings.Builder
		first := g.IntN(8) - 2
		for i := range 1 + g.IntN(4) {
			fmt.Fprintf(&cases, " i8 %d, label %%%s", first+i, g.pick(one, other, join))
		}
		g.line("switch i8 %s, label %%%s [%s ]", g.expression(), g.pick(one, other, join), &cases)
	case 4:
		g.loop(one, other, join)
		return
	case 5, 6, 7:
		g.line("call void @use(i64 %s)", g.extended(g.expression()))
		return
	default:
		g.line("store i8 %s, ptr %s", g.expression(), g.pick("%x", "%x", "%y", "%z", "%z", "@shared"))
		return
	}
	g.arm(one, join)
	g.arm(other, join)
	g.label(join)
}

func (g *rangedCode) loop(header, body, exit string) {
	slot, step := g.pick(rangedSlots...), g.fresh("step")
	g.line("br label %%%s", header)
	g.label(header)
	g.branchOn(g.pick(predicates...), "i8", g.value("load i8, ptr %s", slot), g.operand(), body, exit)
	g.arm(body, step)
	g.label(step)
	next := g.value("add %s i8 %s, %s", g.flags(), g.value("load i8, ptr %s", slot), g.pick("1", "1", "-1", "9"))
	g.line("store i8 %s, ptr %s", next, slot)
	g.line("br label %%%s", header)
	g.label(exit)
}
