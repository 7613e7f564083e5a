package plan

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/target"
)

// A model is a nest without marks, reduced to what decides its price under any marks.
type model struct {
	*nest.Survey
	machine *target.Machine
	// These are the costs for a counter or an address.
	addCost, loadCost, storeCost target.Cost
	root                         *loop
	loops                        []*loop
	// size is what a parameter is taken to be.
	size float64
	// windows holds the parameters that are taken to be small.
	windows map[affine.Var]bool
	// volume is how many statements run, by the guesses. All shapes of a nest run as many, so scale makes up for
	// what the guesses get wrong.
	volume, scale float64
}

// A loop is one of the model, or its root.
type loop struct {
	*nest.Loop
	parent *loop
	inner  []*loop
	// path holds the loops around it and itself, the outermost first.
	path      []*loop
	variation *nest.Variation
	// trips is a guess, unless isExact. share is the part of its parent's trips that reach it.
	trips, share float64
	// volume is its part of the model's.
	volume  float64
	isExact bool
	// isStrip says that the trips are those of a full tile. The last tile may have fewer.
	isStrip bool
	// shifts holds how far its whole range moves with a trip of each loop around it, as that of a tile does.
	shifts []float64
	// ops and chains describe its body without the inner loops.
	ops    []op
	chains []chain
	// temporaries is the registers that one copy of the ops needs while it is computed.
	temporaries float64
	// updates go through the jammed copies of one trip.
	updates []chain
	groups  []*group
	// carries is set if the loop's scalars allow vectors.
	carries   []*nest.Carry
	hasLanes  bool
	marks     nest.Marks
	isSettled bool
	// evictions is the cycles that a round of its widest stage loses under the marks.
	evictions float64
	// slowness scales the time that its lines take to come from beyond the caches, under the marks.
	slowness float64
	tallies  map[laneChoice][]tally
	tails    map[int][]stage
}

// A set holds loops of one path, by depth.
type set uint32

func (l *loop) bit() set { return 1 << len(l.path) >> 1 }

// newModel describes a nest. With the model of its first shape, which may be nil, the two compare fairly.
func newModel(n *nest.Nest, first *model) *model {
	m := &model{Survey: n.Survey(), machine: target.Of(n.Func), scale: 1}
	m.root = &loop{trips: 1, share: 1, marks: nest.Plain}
	cost := func(op ir.Opcode) target.Cost { return m.machine.Cost(op, n.Func.Context().Int(64), 1) }
	m.addCost, m.loadCost, m.storeCost = cost(ir.OpAdd), cost(ir.OpLoad), cost(ir.OpStore)
	if first != nil {
		m.size, m.windows = first.size, first.windows
	} else {
		m.windows = windowsOf(n)
		m.size = m.typicalSize()
	}
	m.read(m.root, n.Body, 1, 0, map[*nest.Expr]bool{})
	for _, l := range m.loops {
		m.findChains(l)
		m.findGroups(l)
		l.temporaries = temporaries(l.ops)
	}
	if first != nil && m.volume > 0 {
		m.scale = first.volume / m.volume
	}
	return m
}

// runs returns how often the loop's body is guessed to run.
func (l *loop) runs() float64 {
	runs := 1.0
	for _, outer := range l.path {
		runs *= outer.trips * outer.share
	}
	return runs
}

func (m *model) addLoop(parent *loop, node *nest.Loop, share float64) *loop {
	l := &loop{
		Loop: node, parent: parent, variation: m.Variation(node), share: share,
		marks: node.Marks, isSettled: node.Marks != nest.Plain,
		tallies: map[laneChoice][]tally{}, tails: map[int][]stage{},
	}
	l.path = append(slices.Clip(parent.path), l)
	parent.inner, m.loops = append(parent.inner, l), append(m.loops, l)
	var misfit *nest.Scalar
	l.carries, misfit = m.Carries(node)
	l.hasLanes = misfit == nil
	m.guessTrips(l)
	for _, outer := range parent.path {
		l.shifts = append(l.shifts, float64(shift(node, outer.Counter)))
	}
	return l
}

func shift(l *nest.Loop, outer affine.Var) int64 {
	for _, lower := range l.Side(1) {
		for _, upper := range l.Side(-1) {
			if slope := lower.Slope(outer); slope != 0 && slope == -upper.Slope(outer) {
				return max(slope, -slope)
			}
		}
	}
	return 0
}

// isOverTiles reports whether a loop counts the strips of another.
func isOverTiles(l *nest.Loop) bool { return strings.Contains(l.Name, ".tile") }

func (l *loop) isLeaf() bool { return len(l.inner) == 0 }

func (l *loop) isVector() bool { return l.marks.Width > 1 }

// computes reports whether an expression of the loop's own body passes a test.
func (l *loop) computes(test func(*nest.Expr) bool) bool {
	return slices.ContainsFunc(l.ops, func(o op) bool { return o.expr != nil && test(o.expr) })
}

// varying returns the loops of the path along which a test holds.
func (l *loop) varying(test func(*nest.Variation) bool) (loops set) {
	for _, outer := range l.path {
		if test(outer.variation) {
			loops |= outer.bit()
		}
	}
	return loops
}

// An op is an operation of a loop's body.
type op struct {
	// One of these is set: an expression, the cell of a store, a branch, or a scalar that is set under one.
	expr   *nest.Expr
	stored *nest.Access
	branch *nest.If
	set    *nest.Scalar
	// varies holds the loops along which it changes, and guarded those along which the conditions around it do.
	varies, guarded set
	// share is the part of the trips in which it runs, if branches skip it. arm is the innermost that it stands in.
	share float64
	arm   []nest.Node
}

func (m *model) read(l *loop, nodes []nest.Node, share float64, guarded set, seen map[*nest.Expr]bool) {
	for _, node := range nodes {
		add := func(o op, varies func(*nest.Variation) bool) set {
			o.varies, o.guarded, o.share, o.arm = l.varying(varies), guarded, share, nodes
			l.ops = append(l.ops, o)
			return o.varies
		}
		nest.Walk(func(e *nest.Expr) {
			isSame := func(o op) bool {
				if o.stored != nil {
					return e.Kind == nest.Load && o.stored.SameCell(e.Cell)
				}
				return o.expr != nil && o.expr.Equal(e)
			}
			if !seen[e] && !slices.ContainsFunc(l.ops, isSame) {
				add(op{expr: e}, func(v *nest.Variation) bool { return v.Varies(e) })
			}
			seen[e] = true
		}, nest.Roots(node)...)
		switch node := node.(type) {
		case *nest.Loop:
			m.read(m.addLoop(l, node, share), node.Body, 1, guarded, map[*nest.Expr]bool{})
		case *nest.If:
			varies := add(op{branch: node}, func(v *nest.Variation) bool { return v.Varies(node.Cond) })
			taken := likelihood(node)
			m.read(l, node.Then, share*taken, guarded|varies, seen)
			m.read(l, node.Else, share*(1-taken), guarded|varies, seen)
		case *nest.Stmt:
			m.volume += l.runs() * share
			for _, outer := range l.path {
				outer.volume += l.runs() * share
			}
			switch {
			case node.Cell != nil:
				add(op{stored: node.Cell}, func(v *nest.Variation) bool { return v.CellVaries(node.Cell) })
			case node.Scalar != nil && guarded != 0 && m.Definition(node.Scalar) == nil:
				add(op{set: node.Scalar}, func(v *nest.Variation) bool { return v.ScalarVaries(node.Scalar) })
			}
		}
	}
}
