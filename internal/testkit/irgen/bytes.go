package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// byteCode writes code that computes in i8, so that random inputs reach the ends of the type.
type byteCode struct {
	*rand.Rand
	text  strings.Builder
	block string
	names int
}

func (g *byteCode) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *byteCode) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *byteCode) label(name string) {
	g.line("%s:", name)
	g.block = name
}

func (g *byteCode) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// value emits an instruction, and returns its name.
func (g *byteCode) value(format string, args ...any) string {
	name := g.fresh("%v")
	g.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *byteCode) constant() string {
	return g.pick("0", "0", "1", "-1", "2", "3", "7", "20", "100", "126", "127", "-128", "-127", "-5")
}

func (g *byteCode) arithmetic() string { return g.pick("add", "add", "sub", "mul") + " " + g.flags() }

func (g *byteCode) flags() string { return g.pick("", "", "", "nsw", "nuw", "nuw nsw") }

func (g *byteCode) extended(x string) string {
	return g.value("%s i8 %s to i64", g.pick("sext", "zext"), x)
}

// branch goes to one block if cond holds and else to another, and sometimes tests the opposite for that.
func (g *byteCode) branch(cond, ifTrue, ifFalse string) {
	if g.IntN(6) == 0 {
		cond, ifTrue, ifFalse = g.value("xor i1 %s, true", cond), ifFalse, ifTrue
	}
	g.line("br i1 %s, label %%%s, label %%%s", cond, ifTrue, ifFalse)
}

var opposites = map[string]string{
	"eq": "ne", "ne": "eq", "ult": "uge", "uge": "ult", "ule": "ugt", "ugt": "ule", "slt": "sge", "sge": "slt", "sle": "sgt", "sgt": "sle",
}

// branchOn is branch for a compare, which it writes in any of the four ways.
func (g *byteCode) branchOn(pred, t, x, y, ifTrue, ifFalse string) {
	if g.IntN(3) == 0 {
		pred, ifTrue, ifFalse = opposites[pred], ifFalse, ifTrue
	}
	if g.IntN(4) == 0 {
		x, y = y, x
		if pred != "eq" && pred != "ne" {
			pred = strings.NewReplacer("l", "g", "g", "l").Replace(pred)
		}
	}
	g.line("br i1 %s, label %%%s, label %%%s", g.value("icmp %s %s %s, %s", pred, t, x, y), ifTrue, ifFalse)
}
