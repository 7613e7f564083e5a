package inline

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/ir"
)

// price is what an instruction costs when nothing is known of its operands.
type price struct {
	units     int32 // of Params.InstrCost
	isCall    bool  // Params.CallPenalty comes on top
	ephemeral bool  // it only feeds an assumption
}

// ceiling is the most that the walker can charge for a function. Most calls that pay do so even at that price.
type ceiling struct {
	units, calls int
	stackBytes   uint64
	needsWalk    bool // the arguments decide whether it can be inlined at all
}

func (c *ceiling) add(in *ir.Instr) {
	c.units++
	switch op := in.Op(); {
	case op.IsCall():
		callee := in.CalledFunc()
		c.units, c.calls = c.units+in.NumArgs(), c.calls+1
		c.needsWalk = c.needsWalk || callee == nil || callee == in.Func()
	case op == ir.OpSwitch:
		c.units += switchUnits(in)
	case op == ir.OpAlloca:
		count, _ := ir.IntValue(in.Operand(0))
		if !in.IsStaticAlloca() || !count.IsOne() {
			c.needsWalk = true
		} else {
			c.stackBytes += min(in.Func().Module().DataLayout().AllocSize(in.ElemType()), maxCountedSlot)
		}
	}
}

// pricesOf returns the prices of a function's instructions by ID.
func pricesOf(f *ir.Function, hasAssumptions bool) []price {
	prices := make([]price, f.ValueIDLimit())
	for in := range f.Instrs() {
		p := &prices[in.ID()]
		switch {
		case hasAssumptions && cost.IsEphemeral(in):
			p.ephemeral = true
		case in.Op() == ir.OpSwitch:
			p.units = int32(1 + switchUnits(in))
		case cost.IsCall(in):
			p.units, p.isCall = int32(1+in.NumArgs()), in.CalledFunc() != nil
		case in.Op() != ir.OpUnreachable: // the thresholds assume that all else costs one unit, or none
			p.units = int32(min(1, cost.Instr(in)))
		}
	}
	return prices
}

// switchUnits estimates the size of a switch as a bit test, a jump table or a tree of comparisons.
func switchUnits(sw *ir.Instr) int {
	cases := sw.NumCases()
	if cases == 0 {
		return 0
	}
	first, _ := sw.Case(0)
	low, high := first.Bits(), first.Bits()
	var dests []*ir.Block
	for i := range cases {
		value, dest := sw.Case(i)
		if value.Bits().SCmp(low) < 0 {
			low = value.Bits()
		} else if value.Bits().SCmp(high) > 0 {
			high = value.Bits()
		}
		if len(dests) <= 3 && !slices.Contains(dests, dest) {
			dests = append(dests, dest)
		}
	}
	hasDefault := 1
	if sw.Succ(0).FirstNonPhi().Op() == ir.OpUnreachable {
		hasDefault = 0
	}
	const minTableCases, maxSparseness = 4, 10
	span := high.Sub(low)
	switch {
	case !span.IsUint64():
	case span.Uint64() < 64 && len(dests) <= 3 && cases >= [...]int{1: 3, 2: 5, 3: 6}[len(dests)]:
		return 2 * hasDefault
	case cases >= minTableCases && span.Uint64() < uint64(maxSparseness*cases):
		return int(span.Uint64()) + 3 + 2*hasDefault
	}
	if cases < minTableCases {
		return 2 * (cases - 1 + hasDefault)
	}
	return 2 * (3*cases/2 - 1)
}
