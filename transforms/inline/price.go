package inline

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/ir"
)

// ceiling is the most that the walker can charge for a function. Most calls that pay do so even at that price.
type ceiling struct {
	units, calls int
	stackBytes   uint64
	needsWalk    bool // the arguments decide whether it can be inlined at all
}

func (c *ceiling) add(in *ir.Instr, body *summary) {
	c.units++
	switch op := in.Op(); {
	case op.IsCall():
		callee := in.CalledFunc()
		c.units, c.calls = c.units+in.NumArgs(), c.calls+1
		c.needsWalk = c.needsWalk || callee == nil || callee == in.Func()
	case op == ir.OpSwitch:
		c.units += body.switchUnits[in]
	case op == ir.OpAlloca:
		count, _ := ir.IntValue(in.Operand(0))
		if !in.IsStaticAlloca() || !count.IsOne() {
			c.needsWalk = true
		} else {
			c.stackBytes += min(in.Func().Module().DataLayout().AllocSize(in.ElemType()), maxCountedSlot)
		}
	}
}

// priceOf returns what an instruction costs when nothing is known of its operands: units of
// Params.InstrCost, and whether Params.CallPenalty comes on top.
func (s *summary) priceOf(in *ir.Instr) (units int, isCall bool) {
	switch {
	case in.Op() == ir.OpSwitch:
		return 1 + s.switchUnits[in], false
	case in.Op() == ir.OpUnreachable:
		return 0, false
	case cost.IsCall(in):
		return 1 + in.NumArgs(), in.CalledFunc() != nil
	}
	return min(1, cost.Instr(in)), false // the thresholds assume one unit, or none
}

// isEphemeral reports whether an instruction only feeds an assumption.
func (s *summary) isEphemeral(in *ir.Instr) bool { return s.hasAssumptions && cost.IsEphemeral(in) }

func isVectorCode(in *ir.Instr) bool { return in.Type().IsVector() || in.Op() == ir.OpExtractElement }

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
