package schedule

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// The oracle runs small trees instance by instance, and compares the order of the accesses to each cell.

// A treeMaker makes random trees with constant bounds. A statement's value starts with the number of its instance.
type treeMaker struct {
	*rand.Rand
	n      *nest.Nest
	arrays []*nest.Array
	stmts  int64
}

func randomTree(f *ir.Function, dice *rand.Rand) *nest.Nest {
	m := &treeMaker{Rand: dice, n: &nest.Nest{Source: &nest.Source{Func: f}}, arrays: []*nest.Array{{Name: "a"}, {Name: "b"}}}
	m.n.Body = m.list(nil, 1+dice.IntN(3))
	return m.n
}

func (m *treeMaker) list(counters []affine.Poly, levels int) (nodes []nest.Node) {
	for range 1 + m.IntN(5)/3 {
		if levels == 0 || len(counters) > 0 && m.IntN(6) == 0 {
			nodes = append(nodes, m.stmt(counters))
			continue
		}
		l := &nest.Loop{Name: "L" + strconv.Itoa(m.n.Counters), Counter: m.n.NewCounter(), Marks: nest.Plain}
		counter, ends := affine.Of(l.Counter), []affine.Poly{affine.Const(m.Int64N(2)), affine.Const(3 + m.Int64N(3))}
		if len(counters) > 0 && m.IntN(3) == 0 {
			ends[m.IntN(2)] = counters[m.IntN(len(counters))]
		}
		l.Bounds = []affine.Poly{counter.Sub(ends[0]), ends[1].Sub(counter)}
		l.Body = m.list(append(slices.Clip(counters), counter), levels-1)
		nodes = append(nodes, l)
	}
	return nodes
}

func (m *treeMaker) stmt(counters []affine.Poly) *nest.Stmt {
	t := m.n.Func.Context().Int(64)
	cell := func() *nest.Access {
		offset := affine.Const(m.Int64N(3))
		for _, counter := range counters {
			offset = offset.AddScaled([]int64{0, 1, 1, -1, 2, 7, 7, 50}[m.IntN(8)], counter)
		}
		offset = offset.Scale(8)
		return &nest.Access{Array: m.arrays[m.IntN(2)], Offset: offset, Subscripts: []affine.Poly{offset}, Type: t, Size: 8, Align: 8}
	}
	m.stmts++
	instance := affine.Const(m.stmts)
	for i, counter := range counters {
		instance = instance.AddScaled(100<<(3*i), counter)
	}
	return &nest.Stmt{Cell: cell(), Value: nest.Operation(ir.OpAdd, t, nest.IndexOf(instance, t), nest.LoadOf(cell()))}
}

// counters holds their values in one trip.
type counters map[affine.Var]int64

func (c counters) eval(p affine.Poly) (sum int64) {
	for _, t := range p.Terms() {
		if t.Of.Degree() == 0 {
			sum += t.Factor
		} else {
			sum += t.Factor * c[t.Of[0]]
		}
	}
	return sum
}

func (c counters) holds(e *nest.Expr) bool {
	switch op, x, y := e.Logical(); {
	case e.Kind == nest.Test:
		return c.eval(e.Poly) >= 0
	case op == ir.OpAnd:
		return c.holds(x) && c.holds(y)
	case op == ir.OpOr:
		return c.holds(x) || c.holds(y)
	case e.Negated() != nil:
		return !c.holds(e.Negated())
	}
	return e.IsBool(true)
}

// A history tells, for each access of each instance, how many stores to its cell came before, and the last of them.
type history struct {
	seen   map[[2]int64]cellState
	memory map[cellName]cellState
}

type cellName struct {
	array  string
	offset int64
}

type cellState struct{ stores, last int64 }

// A group is the trips that go through each statement together, as the lanes of a vector do.
type group []counters

func run(n *nest.Nest) map[[2]int64]cellState {
	h := history{map[[2]int64]cellState{}, map[cellName]cellState{}}
	h.list(n.Body, []group{{counters{}}})
	return h.seen
}

// list lets the groups take turns at each run of nodes without loops, and share the loops.
func (h history) list(nodes []nest.Node, groups []group) {
	for len(nodes) > 0 {
		plain := slices.IndexFunc(nodes, func(node nest.Node) bool { return nest.HasLoop(node) })
		if plain == 0 {
			h.node(nodes[0], groups)
			nodes = nodes[1:]
			continue
		}
		if plain < 0 {
			plain = len(nodes)
		}
		for _, g := range groups {
			for _, node := range nodes[:plain] {
				h.node(node, []group{g})
			}
		}
		nodes = nodes[plain:]
	}
}

func where(groups []group, test func(counters) bool) (kept []group) {
	for _, g := range groups {
		if g = slices.DeleteFunc(slices.Clone(g), func(c counters) bool { return !test(c) }); len(g) > 0 {
			kept = append(kept, g)
		}
	}
	return kept
}

func (h history) node(node nest.Node, groups []group) {
	switch node := node.(type) {
	case *nest.If:
		h.list(node.Then, where(groups, func(c counters) bool { return c.holds(node.Cond) }))
		h.list(node.Else, where(groups, func(c counters) bool { return !c.holds(node.Cond) }))
	case *nest.Loop:
		h.loop(node, groups)
	case *nest.Stmt:
		for side, cell := range []*nest.Access{node.Value.Args[1].Cell, node.Cell} {
			for _, c := range groups[0] {
				instance, name := c.eval(node.Value.Args[0].Poly), cellName{cell.Array.Name, c.eval(cell.Offset)}
				if h.seen[[2]int64{instance, int64(side)}] = h.memory[name]; cell == node.Cell {
					h.memory[name] = cellState{h.memory[name].stores + 1, instance}
				}
			}
		}
	}
}

func (h history) loop(l *nest.Loop, outer []group) {
	const farthest = 40
	isInRange := func(c counters) bool {
		return !slices.ContainsFunc(l.Bounds, func(b affine.Poly) bool { return c.eval(b) < 0 })
	}
	for first := int64(-farthest); first <= farthest; first += int64(l.Lockstep()) {
		var groups []group
		for _, g := range outer {
			for copied := range l.Jam {
				var lanes group
				for _, c := range g {
					for lane := range l.Width {
						if c[l.Counter] = first + int64(copied*l.Width+lane); isInRange(c) {
							lanes = append(lanes, maps.Clone(c))
						}
					}
				}
				if lanes != nil {
					groups = append(groups, lanes)
				}
			}
		}
		if groups != nil {
			h.list(l.Body, groups)
		}
	}
}

// unchecked returns a nest on which steps see no dependence, and whose arrays keep their names.
func unchecked(n *nest.Nest) *nest.Nest {
	n = n.Clone()
	(&nest.Rewriter{Cell: func(a *nest.Access) *nest.Access {
		own := *a
		own.Array = &nest.Array{Name: a.Array.Name}
		return &own
	}}).Nest(n)
	for l := range nest.Loops(n.Body) {
		l.Independent = true
	}
	return n
}

func randomStep(dice *rand.Rand, n *nest.Nest) Step {
	loops := slices.Collect(nest.Loops(n.Body))
	ops := []Op{Distribute, Fuse, Fuse, Fuse, Interchange, Interchange, Jam, Reverse, Skew, Split, Tile, Unroll, Vectorize}
	step := Step{Op: ops[dice.IntN(len(ops))], Loop: loops[dice.IntN(len(loops))].Name}
	switch step.Op {
	case Fuse, Skew:
		step.Other, step.Factor = loops[dice.IntN(len(loops))].Name, dice.IntN(4)-1
	case Interchange:
		step.Other = loops[dice.IntN(len(loops))].Name
	case Split:
		step.At = []string{"2", loops[0].Name, loops[0].Name + " + 1"}[dice.IntN(3)]
	case Jam, Tile, Unroll:
		step.Factor = 2 + dice.IntN(2)
	case Vectorize:
		step.Factor = 2 << dice.IntN(2)
	}
	return step
}

func TestStepsAgreeWithBruteForce(t *testing.T) {
	m, err := text.Parse("f.ll", []byte("define void @f() {\n ret void\n}"), text.ParseOptions{})
	require.NoError(t, err)
	taken, confirmed := map[Op]int{}, map[Op]int{}
	for seed := range uint64(700) {
		dice := rand.New(rand.NewPCG(seed, 0))
		s := New(randomTree(m.Func("f"), dice))
		want, isPlain := run(s.nest), true
		for range 8 {
			if !nest.HasLoop(s.nest.Body...) {
				break
			}
			before, step := s.Nest(), randomStep(dice, s.nest)
			err := s.Apply(step)
			story := func() string { return fmt.Sprintf("seed %d: %v on\n%v", seed, step, before) }
			if slices.ContainsFunc(s.nest.Survey().Refs, func(r *nest.Ref) bool { return r.Scalar != nil }) {
				break // a cell has become a scalar, which only the tests on IR can follow
			}
			if err == nil {
				taken[step.Op]++
				if isPlain = isPlain && !step.Op.isMark(); !maps.Equal(want, run(s.nest)) {
					t.Fatalf("%s\nchanges the order of accesses", story())
				}
			}
			// These three are exact: what they refuse is wrong.
			isExact := step.Op == Interchange || step.Op == Reverse || step.Op == Fuse
			if forced := New(unchecked(before)); isPlain && isExact && errors.As(err, new(Conflict)) && forced.Apply(step) == nil {
				confirmed[step.Op]++
				if maps.Equal(want, run(forced.nest)) {
					t.Fatalf("%s\nis harmless, but: %v", story(), err)
				}
			}
		}
	}
	for _, op := range []Op{Distribute, Fuse, Interchange, Jam, Reverse, Skew, Split, Tile, Unroll, Vectorize} {
		assert.Greater(t, taken[op], 15, op)
	}
	for _, op := range []Op{Fuse, Interchange, Reverse} {
		assert.Greater(t, confirmed[op], 15, op)
	}
}
