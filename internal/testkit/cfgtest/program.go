package cfgtest

import (
	"math/rand/v2"
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// Program returns a [Graph] filled with valid SSA code that [Run] can execute: phis, arithmetic, memory
// accesses, calls, and branches on varying and invariant conditions.
func Program(r *rand.Rand, blocks int) *ir.Function {
	f := Graph(r, blocks)
	c, m := f.Context(), f.Module()
	g := generator{Rand: r, f: f, dom: domtree.New(f), i32: c.Int(32), values: map[*ir.Block][]ir.Value{}}
	g.use, g.next = m.AddFunction("use", c.Func(c.Void(), g.i32)), m.AddFunction("next", c.Func(g.i32))
	for range 2 {
		slot := ir.Before(f.Entry().Terminator()).Alloca(g.i32, ir.NewInt(g.i32, 1))
		ir.Before(f.Entry().Terminator()).Store(ir.NewInt(g.i32, int64(r.IntN(2))), slot)
		g.slots = append(g.slots, slot)
	}
	for b := range g.dom.Preorder(f.Entry()) {
		g.fill(b)
	}
	for b := range f.Blocks() {
		for phi := range b.Phis() {
			for p := range b.Preds() {
				v := phi.IncomingFor(p)
				if v == nil {
					v = g.number(p)
				}
				if g.dom.Dominates(b, p) && phi.IncomingIndex(p) < 0 && r.IntN(5) == 0 {
					v = phi
				}
				phi.AddIncoming(v, p)
			}
		}
	}
	return f
}

type generator struct {
	*rand.Rand
	f, use, next *ir.Function
	dom          *domtree.Tree
	i32          *ir.Type
	slots        []ir.Value
	values       map[*ir.Block][]ir.Value
}

// number returns an i32 that is available at the end of b.
func (g *generator) number(b *ir.Block) ir.Value {
	for ; b != nil; b = g.dom.IDom(b) {
		if len(g.values[b]) > 0 && g.IntN(3) > 0 {
			return Pick(g.Rand, g.values[b])
		}
	}
	return ir.NewInt(g.i32, int64(g.IntN(4)))
}

func (g *generator) condition(b *ir.Block, depth int) ir.Value {
	build, c := ir.Before(b.Terminator()), g.f.Context()
	switch kind := g.IntN(12); {
	case kind < 3:
		return Pick(g.Rand, g.f.Params()[1:])
	case kind == 3:
		return build.Cmp(ir.EQ, build.Load(g.i32, Pick(g.Rand, g.slots)), ir.NewInt(g.i32, 0))
	case kind == 4 && depth > 0:
		return build.Binary(Pick(g.Rand, []ir.Opcode{ir.OpAnd, ir.OpOr}), g.condition(b, depth-1), g.condition(b, depth-1))
	case kind == 5 && depth > 0:
		return build.Select(g.condition(b, depth-1), g.condition(b, depth-1), c.Bool(false))
	case kind == 6 && depth > 0:
		return build.Select(g.condition(b, depth-1), c.Bool(true), g.condition(b, depth-1))
	case kind < 9:
		return build.Cmp(ir.ULT, g.number(b), g.number(b))
	}
	return build.Cmp(ir.ULT, build.Call(g.next), ir.NewInt(g.i32, 2))
}

func (g *generator) fill(b *ir.Block) {
	term := b.Terminator()
	build := ir.Before(term)
	define := func(v ir.Value) { g.values[b] = append(g.values[b], v) }
	for n := g.IntN(3); n > 0 && !b.IsEntry(); n-- {
		define(build.Phi(g.i32))
	}
	for range g.IntN(4) {
		switch g.IntN(8) {
		case 0, 1:
			define(build.Add(g.number(b), g.number(b)))
		case 2:
			define(build.Select(g.condition(b, 1), g.number(b), g.number(b)))
		case 3:
			define(build.Load(g.i32, Pick(g.Rand, g.slots)))
		case 4:
			build.Store(g.number(b), Pick(g.Rand, g.slots))
		default:
			build.Call(g.use, g.number(b))
		}
	}
	switch {
	case term.Op() == ir.OpCondBr:
		term.SetOperand(0, g.condition(b, 2))
	case term.Op() == ir.OpSwitch && g.IntN(2) == 0:
		term.SetOperand(0, build.Call(g.next))
	}
}

// poison stands for a poison value in a run. All other values are zero-extended.
const poison = -1

// A Trace is what a run did.
type Trace struct {
	// Calls holds the argument of each call of use.
	Calls []int64
	// Returned and Undefined tell how the run ended, unless it was cut off.
	Returned, Undefined bool
}

// Run executes at most steps blocks of a [Program], which may have been transformed. An argument of -1
// is poison.
func Run(f *ir.Function, steps int, args ...int64) (trace Trace) {
	m := machine{values: map[ir.Value]int64{}, input: rand.New(rand.NewPCG(1, 2)), trace: &trace}
	for i, p := range f.Params() {
		m.values[p] = args[i]
	}
	var from *ir.Block
	for b := f.Entry(); b != nil && steps > 0; steps-- {
		phis := slices.Collect(b.Phis())
		incoming := make([]int64, len(phis))
		for i, phi := range phis {
			incoming[i] = m.get(phi.IncomingFor(from))
		}
		for i, phi := range phis {
			m.values[phi] = incoming[i]
		}
		for in := b.FirstNonPhi(); in != b.Terminator(); in = in.Next() {
			m.values[in] = m.execute(in)
		}
		from, b = b, m.branch(b.Terminator())
	}
	return trace
}

type machine struct {
	values map[ir.Value]int64 // an alloca stands for its contents
	input  *rand.Rand
	trace  *Trace
}

func (m *machine) get(v ir.Value) int64 {
	if n, ok := ir.IntValue(v); ok {
		return int64(n.Uint64())
	}
	if n, ok := m.values[v]; ok {
		return n
	}
	return poison
}

func (m *machine) execute(in *ir.Instr) int64 {
	arg := func(i int) int64 { return m.get(in.Operand(i)) }
	switch in.Op() {
	case ir.OpAlloca:
		return poison
	case ir.OpLoad:
		return arg(0)
	case ir.OpStore:
		m.values[in.Address()] = arg(0)
		return 0
	case ir.OpFreeze:
		return max(arg(0), 0)
	case ir.OpCall:
		if in.Intrinsic() != "" {
			break
		} else if in.NumArgs() == 0 {
			return m.input.Int64N(4)
		}
		m.trace.Calls = append(m.trace.Calls, arg(0))
		return 0
	case ir.OpSelect:
		if arg(0) == poison {
			return poison
		}
		return arg(2 - int(arg(0)))
	}
	x, y := arg(0), arg(1)
	switch op := in.Op(); {
	case x == poison || y == poison:
		return poison
	case op == ir.OpAdd:
		return int64(uint32(x + y))
	case op == ir.OpAnd:
		return x & y
	case op == ir.OpOr:
		return x | y
	case op == ir.OpXor:
		return x ^ y
	case in.Intrinsic() == "llvm.umin":
		return min(x, y)
	case in.Intrinsic() == "llvm.umax":
		return max(x, y)
	case op != ir.OpICmp:
		panic("cfgtest: cannot execute " + op.String())
	}
	t := in.Operand(0).Type()
	if in.Predicate().Holds(ir.NewInt(t, x).Bits(), ir.NewInt(t, y).Bits()) {
		return 1
	}
	return 0
}

func (m *machine) branch(term *ir.Instr) *ir.Block {
	switch {
	case term.Op() == ir.OpBr:
		return term.Succ(0)
	case term.Op() == ir.OpRet:
		m.trace.Returned = true
		return nil
	case term.Op() == ir.OpUnreachable || m.get(term.Cond()) == poison:
		m.trace.Undefined = true
		return nil
	case term.Op() == ir.OpCondBr:
		return term.Succ(1 - int(m.get(term.Cond())))
	}
	for i := range term.NumCases() {
		if value, dest := term.Case(i); m.get(value) == m.get(term.Cond()) {
			return dest
		}
	}
	return term.Succ(0)
}
