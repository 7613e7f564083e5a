package plan

import (
	"math"
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/target"
)

// work is what some instructions ask of a processor.
type work struct {
	// busy holds the cycles of each class of ports, and stalls those in which nothing else goes on.
	busy         [target.NumUnits]float64
	uops, stalls float64
	// size counts instructions.
	size float64
}

func (w *work) spend(c target.Cost, times float64) {
	w.busy[c.Unit] += c.Throughput * times
	w.uops += c.Uops * times
	w.size += c.Uops * times
}

func (w *work) add(other *work, times float64) {
	for unit, busy := range other.busy {
		w.busy[unit] += busy * times
	}
	w.uops, w.stalls, w.size = w.uops+other.uops*times, w.stalls+other.stalls*times, w.size+other.size*times
}

// cycles returns how long the work takes if nothing waits for a result. Ports are never shared out perfectly.
func (w *work) cycles(machine *target.Machine) float64 {
	issue := w.uops / float64(machine.IssueWidth)
	return max(issue, slices.Max(w.busy[:])) + 0.15*issue + w.stalls
}

// A laneChoice is a vector loop, by its bit, and its width. It is zero for scalar code.
type laneChoice struct {
	along set
	width int
}

// along returns the vector loop of a choice.
func (l *loop) along(choice laneChoice) *loop {
	return l.path[bits.TrailingZeros32(uint32(choice.along))]
}

// A tally is the work of a body's operations that change along the same loops.
type tally struct {
	work
	varies set
	// loads and invariants count the vector registers that loaded values and values from outside fill.
	loads, invariants float64
	// pointers counts the addresses that need a register each, once for every copy along the loops of apart.
	pointers float64
	apart    set
}

// mispredicted is the cycles that a branch on data costs on average.
const mispredicted = 1.5

// talliesOf prices one copy of a loop's body.
func (m *model) talliesOf(l *loop, choice laneChoice) []tally {
	tallies, ok := l.tallies[choice]
	if ok {
		return tallies
	}
	for _, o := range l.ops {
		p := pricer{model: m, in: l, lanes: 1, tally: tally{varies: o.varies}}
		if o.varies&choice.along != 0 || o.stored != nil && o.guarded&choice.along != 0 {
			p.lanes, p.vector = choice.width, l.along(choice)
		}
		p.isMasked, p.width = o.guarded&choice.along != 0, choice.width
		p.price(o, choice.along)
		share, whole := o.share, p.work
		if p.isMasked && (share == 0 || lower.NeedsLane(l.along(choice).variation, m.machine, o.arm)) {
			share = 1 - math.Pow(1-share, float64(choice.width))
		} else if p.isMasked {
			share = 1
		}
		p.work = work{size: whole.size * (1 - share)}
		p.add(&whole, share)
		i := slices.IndexFunc(tallies, func(t tally) bool { return t.varies == p.varies && t.apart == p.apart })
		if i < 0 {
			i, tallies = len(tallies), append(tallies, tally{varies: p.varies, apart: p.apart})
		}
		t := &tallies[i]
		t.add(&p.work, 1)
		t.loads, t.invariants, t.pointers = t.loads+p.loads, t.invariants+p.invariants, t.pointers+p.pointers
	}
	l.tallies[choice] = tallies
	return tallies
}

// A pricer finds the work of one operation.
type pricer struct {
	*model
	tally
	in *loop
	// vector is the loop along which the operation has lanes, or nil. width is that of the stage.
	vector       *loop
	lanes, width int
	isMasked     bool
}

func (p *pricer) op(op ir.Opcode, t *ir.Type, lanes int, times float64) {
	p.spend(p.machine.Cost(op, t, lanes), times)
}

// registers returns how many vector registers so many lanes of a type fill.
func (m *model) registers(t *ir.Type, lanes int) float64 {
	if t.IsBool() || lanes == 1 && !t.IsFloat() {
		return 0
	}
	return max(float64(m.bitsOf(t)*lanes)/float64(max(m.machine.MaxVectorBits, 64)), 1)
}

func (m *model) bitsOf(t *ir.Type) int { return int(m.Nest.Func.Module().DataLayout().SizeInBits(t)) }

func (p *pricer) price(o op, along set) {
	switch e := o.expr; {
	case o.stored != nil:
		p.access(o.stored, ir.OpStore)
	case o.set != nil && p.isMasked:
		p.op(ir.OpSelect, o.set.Type, p.lanes, 1)
	case o.set != nil:
	case o.branch != nil && p.lanes > 1:
		p.op(ir.OpAnd, p.Nest.Func.Context().Int(8), p.lanes, 1)
		if lower.NeedsLane(p.vector.variation, p.machine, o.branch.Then) {
			p.spend(p.addCost, 3)
		}
	case o.branch != nil:
		p.spend(p.addCost, 1)
		if !o.branch.Cond.IsFixed() && likelihood(o.branch) > 0 {
			p.stalls += mispredicted * min(2*likelihood(o.branch), 1)
		}
	case e.Kind == nest.Load:
		p.loads = p.registers(e.Type, max(p.lanes, min(p.width, 2)))
		p.access(e.Cell, ir.OpLoad)
	case o.varies&p.in.bit() == 0 && !e.Contains(func(e *nest.Expr) bool { return e.Kind == nest.Load }):
		if e.Kind != nest.Apply {
			p.invariants = p.registers(e.Type, max(p.lanes, min(p.width, 2)))
		}
	case e.Kind == nest.Index && (p.isOffset(e) || p.lanes > 1 && p.isOnlyNarrowed(e)):
	case (e.Kind == nest.Index || e.IsNarrowedIndex()) && p.lanes > 1, e.Kind == nest.Test && p.lanes > 1:
		t := e.Type
		if e.Kind == nest.Test {
			t = p.Nest.Func.Context().Int(32)
			p.spend(p.addCost, 4)
		}
		p.op(ir.OpShuffleVector, t, p.lanes, 0.5)
		p.op(ir.OpAdd, t, p.lanes, 1)
	case e.Kind == nest.Index, e.Kind == nest.Test:
		p.spend(p.addCost, 0.5)
	case e.Kind == nest.Apply && p.isSerial(e):
		p.spend(p.costOf(e, 1), float64(p.lanes))
		p.op(ir.OpExtractElement, e.Type, p.lanes, float64(p.lanes))
	case e.Kind == nest.Apply && p.lanes > 1 && p.isInByteDistance(e):
		p.op(ir.OpAdd, p.Nest.Func.Context().Int(8), p.lanes, 0.4)
	case e.Kind == nest.Apply:
		p.spend(p.costOf(e, p.lanes), 1)
	}
}

// isOffset reports whether an index is the last step of an address.
func (p *pricer) isOffset(e *nest.Expr) bool {
	return p.in.computes(func(address *nest.Expr) bool { return address.Is(ir.OpGEP) && address.Args[1] == e })
}

// isOnlyNarrowed reports whether a body uses an index, and only through truncations.
func (p *pricer) isOnlyNarrowed(e *nest.Expr) bool {
	uses := func(user *nest.Expr) bool { return slices.ContainsFunc(user.Args, e.Equal) }
	return p.in.computes(uses) && !p.in.computes(func(user *nest.Expr) bool { return uses(user) && !user.IsNarrowedIndex() })
}

// isInByteDistance reports whether an operation is part of "sum + abs(a - b)" on bytes, which is one instruction.
func (p *pricer) isInByteDistance(e *nest.Expr) bool {
	isByte := func(x *nest.Expr) bool { return x.Is(ir.OpZExt) && x.Args[0].Type.Width() == 8 }
	return slices.ContainsFunc(p.in.Body, func(node nest.Node) bool {
		stmt, ok := node.(*nest.Stmt)
		if !ok || !stmt.Value.Is(ir.OpAdd) {
			return false
		}
		if c := nest.CarryOf(p.vector.carries, stmt.Scalar); c == nil || c.Role != nest.Reduced {
			return false
		}
		sum := stmt.Value
		return slices.ContainsFunc(sum.Args, func(abs *nest.Expr) bool {
			if abs.Intrinsic != ir.IntrinsicAbs || !abs.Args[0].Is(ir.OpSub) {
				return false
			}
			a, b := abs.Args[0].Args[0], abs.Args[0].Args[1]
			return isByte(a) && isByte(b) && slices.Contains([]*nest.Expr{sum, abs, abs.Args[0], a, b}, e)
		})
	})
}

// isSerial reports whether an operation of a vector loop needs a scalar that goes from lane to lane.
func (p *pricer) isSerial(e *nest.Expr) bool {
	return p.vector != nil && slices.ContainsFunc(p.vector.carries, func(c *nest.Carry) bool {
		return c.Role == nest.Serial && e.Contains(func(part *nest.Expr) bool { return part.Reads(c.Scalar) })
	})
}

// costOf returns what an operation itself takes.
func (m *model) costOf(e *nest.Expr, lanes int) target.Cost {
	switch {
	case e.Kind != nest.Apply:
		return target.Cost{}
	case e.Op == ir.OpCall:
		return m.machine.IntrinsicCost(e.Intrinsic, e.Type, lanes)
	case e.Op.IsCast():
		return m.machine.CastCost(e.Op, e.Args[0].Type, e.Type, lanes)
	case e.Op == ir.OpICmp, e.Op == ir.OpFCmp:
		return m.machine.Cost(e.Op, e.Args[0].Type, lanes)
	case e.Op == ir.OpGEP && (lanes == 1 || e.Args[1].Kind == nest.Index):
		return target.Cost{}
	case e.Op == ir.OpGEP:
		return m.machine.Cost(ir.OpAdd, e.Args[1].Type, lanes)
	}
	divisor, isFixed := int64(0), false
	if len(e.Args) == 2 {
		divisor, isFixed = e.Args[1].Int()
	}
	isDivision := e.Op == ir.OpSDiv || e.Op == ir.OpUDiv || e.Op == ir.OpSRem || e.Op == ir.OpURem
	switch {
	case isFixed && divisor&(divisor-1) == 0 && (isDivision || e.Op == ir.OpMul):
		return m.machine.Cost(ir.OpAdd, e.Type, lanes)
	case isFixed && isDivision && (lanes == 1 || e.Type.Width() <= 32):
		c := m.machine.Cost(ir.OpMul, e.Type, lanes)
		return target.Cost{Latency: 2 * c.Latency, Throughput: 3 * c.Throughput, Uops: 4 * c.Uops, Unit: c.Unit}
	}
	return m.machine.Cost(e.Op, e.Type, lanes)
}
