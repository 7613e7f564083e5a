package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// OfLoops describes a run of sibling loops as far as scalar evolution tells, which takes any loop.
func OfLoops(loops []*loopinfo.Loop, facts *scev.Info, loopName func(*loopinfo.Loop) string) *Nest {
	d := describer{Nest: outline(loops), facts: facts, loopName: loopName}
	for _, l := range loops {
		d.addLoop(l, nil)
	}
	return d.Nest
}

type describer struct {
	*Nest
	facts    *scev.Info
	loopName func(*loopinfo.Loop) string
	// listed are the loops of [Nest.Loops].
	listed []*loopinfo.Loop
}

func (d *describer) addLoop(l *loopinfo.Loop, around []int) {
	if !d.hasRoom(len(d.Loops)) {
		return
	}
	around = append(slices.Clip(around), len(d.Loops))
	d.Loops = append(d.Loops, Loop{d.loopName(l), len(around), d.trips(l), l.Loc()})
	d.listed = append(d.listed, l)
	for b := range l.OwnBlocks() {
		for in := range b.Instrs() {
			if in.Op() == ir.OpLoad || in.Op() == ir.OpStore {
				d.addAccess(in, around)
			}
		}
	}
	for _, inner := range l.SubLoops() {
		d.addLoop(inner, around)
	}
}

func (d *describer) trips(l *loopinfo.Loop) string {
	count := d.facts.BackedgeCount(l)
	backedges, prefix := count.Exact, ""
	if backedges == nil {
		backedges, prefix = count.SymbolicMax, "at most "
	}
	if backedges == nil {
		return "unknown"
	}
	// A loop that tests at its top leaves before the body of its last trip.
	if latch := l.Latch(); latch != nil && !slices.Contains(l.ExitingBlocks(), latch) {
		return prefix + d.format(backedges)
	}
	if n, ok := backedges.Const(); ok && n.Limited(1<<62) < 1<<62 {
		return prefix + fmt.Sprint(n.Uint64()+1)
	}
	backedges = uncast(backedges)
	return prefix + d.format(d.facts.Add(backedges, d.facts.Const(apint.New(backedges.Width(), 1))))
}

func (d *describer) addAccess(in *ir.Instr, around []int) {
	pointer, cell := in.Address(), in.AccessType()
	if ir.AsInstr(pointer, ir.OpAlloca) != nil || !d.facts.Describes(pointer.Type()) {
		return // a local variable is no array
	}
	address := d.facts.Of(pointer)
	a := Access{Text: d.format(baseOf(address)) + "[…]", IsStore: in.Op() == ir.OpStore, Loc: in.Loc()}
	size := int64(in.Func().Module().DataLayout().AllocSize(cell))
	for _, index := range around {
		a.Strides = append(a.Strides, Stride{index, d.stride(address, d.listed[index], size)})
	}
	d.list(a)
}

// baseOf returns the pointer that an address is computed from.
func baseOf(address *scev.Expr) *scev.Expr {
	for {
		i := slices.IndexFunc(address.Operands(), (*scev.Expr).IsPointer)
		if i < 0 {
			return address
		}
		address = address.Operands()[i]
	}
}

func (d *describer) stride(address *scev.Expr, l *loopinfo.Loop, size int64) string {
	movesInInnerLoop := func(e *scev.Expr) bool {
		return e.Kind() == scev.KindRec && e.Loop() != l && l.Contains(e.Loop().Header())
	}
	for movesInInnerLoop(address) && address.Step().IsInvariant(l) {
		address = address.Start() // where an inner loop starts out
	}
	switch {
	case address.Kind() == scev.KindRec && address.Loop() == l:
		return d.cells(address.Step(), size)
	case address.IsInvariant(l):
		return "0"
	}
	return Irregular
}

// cells writes a number of bytes as a number of cells, if it is a whole one.
func (d *describer) cells(bytes *scev.Expr, size int64) string {
	factors := []*scev.Expr{bytes}
	if bytes.Kind() == scev.KindMul {
		factors = bytes.Operands()
	}
	constant, ok := factors[0].Const()
	if !ok && size == 1 {
		return d.format(bytes)
	}
	if !ok || size <= 0 || bytes.Width() > 64 || constant.Int64()%size != 0 {
		return d.format(bytes) + " bytes"
	}
	cells := d.facts.Const(apint.NewSigned(bytes.Width(), constant.Int64()/size))
	for _, factor := range factors[1:] {
		cells = d.facts.Mul(cells, factor)
	}
	return d.format(cells)
}

func uncast(e *scev.Expr) *scev.Expr {
	for slices.Contains([]scev.Kind{scev.KindTrunc, scev.KindZExt, scev.KindSExt, scev.KindPtrToInt}, e.Kind()) {
		e = e.Operands()[0]
	}
	return e
}

// format writes a formula as the source might, so without casts.
func (d *describer) format(e *scev.Expr) string {
	switch e = uncast(e); e.Kind() {
	case scev.KindConst:
		n, _ := e.Const()
		return n.String()
	case scev.KindValue:
		return nameOf(e.Value())
	case scev.KindRec:
		return sum(d.format(e.Start()), product(d.factor(e.Step()), "trip("+d.loopName(e.Loop())+")"))
	case scev.KindAdd:
		terms := formatEach(e, d.format)
		slices.Reverse(terms) // the constant goes last
		return sum(terms...)
	case scev.KindMul:
		return product(formatEach(e, d.factor)...)
	case scev.KindUDiv:
		return strings.Join(formatEach(e, d.factor), " / ")
	case scev.KindUMax, scev.KindSMax:
		return "max(" + strings.Join(formatEach(e, d.format), ", ") + ")"
	}
	return "min(" + strings.Join(formatEach(e, d.format), ", ") + ")"
}

func (d *describer) factor(e *scev.Expr) string {
	if slices.Contains([]scev.Kind{scev.KindAdd, scev.KindRec, scev.KindUDiv}, uncast(e).Kind()) {
		return "(" + d.format(e) + ")"
	}
	return d.format(e)
}

func formatEach(e *scev.Expr, format func(*scev.Expr) string) []string {
	parts := make([]string, len(e.Operands()))
	for i, operand := range e.Operands() {
		parts[i] = format(operand)
	}
	return parts
}

func sum(terms ...string) string {
	terms = slices.DeleteFunc(terms, func(term string) bool { return term == "0" })
	return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
}

func product(factors ...string) string {
	switch factors[0] {
	case "1":
		return strings.Join(factors[1:], "*")
	case "-1":
		return "-" + strings.Join(factors[1:], "*")
	}
	return strings.Join(factors, "*")
}

func nameOf(v ir.Value) string {
	if named, ok := v.(interface{ Name() string }); ok && named.Name() != "" {
		return named.Name()
	}
	return "t"
}
