package semantics

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	checker "github.com/loopopt/loopopt/internal/semantics"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/nest/raise"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopform"
)

// A nestFault misleads a step or the guard. It returns false where it finds nothing to spoil.
type nestFault struct {
	name  string
	op    schedule.Op
	spoil func(n *nest.Nest) bool
}

// hideDependences gives each access an array of its own, so that no legality check finds a pair.
func hideDependences(n *nest.Nest) bool {
	(&nest.Rewriter{Cell: func(a *nest.Access) *nest.Access {
		own, array := *a, *a.Array
		own.Array = &array
		return &own
	}}).Nest(n)
	return true
}

func dropAssumed(drop func(n *nest.Nest, v affine.Var) bool) func(*nest.Nest) bool {
	return func(n *nest.Nest) bool {
		before := len(n.Assumed)
		n.Assumed = slices.DeleteFunc(n.Assumed, func(p affine.Poly) bool {
			return slices.ContainsFunc(slices.Collect(p.Vars()), func(v affine.Var) bool { return drop(n, v) })
		})
		return len(n.Assumed) < before
	}
}

func named(name string) func(*nest.Nest, affine.Var) bool {
	return func(n *nest.Nest, v affine.Var) bool { return n.Params[v.Index()].Name == name }
}

var nestFaults = []nestFault{
	{"distribute unchecked", schedule.Distribute, hideDependences},
	{"fuse unchecked", schedule.Fuse, hideDependences},
	{"interchange unchecked", schedule.Interchange, hideDependences},
	{"reverse unchecked", schedule.Reverse, hideDependences},
	{"jam unchecked", schedule.Jam, hideDependences},
	{"vectorize unchecked", schedule.Vectorize, hideDependences},
	{"guard without overlap checks", schedule.Reverse, func(n *nest.Nest) bool {
		had := len(n.Apart) > 0
		n.Apart = nil
		return had
	}},
	{"guard without the rows of tables", schedule.Reverse, func(n *nest.Nest) bool {
		before := len(n.Apart)
		n.Apart = slices.DeleteFunc(n.Apart, func(p nest.Pair) bool { return p.B.Table != nil })
		return len(n.Apart) < before
	}},
	{"guard with ranges cut short", schedule.Reverse, func(n *nest.Nest) bool {
		for _, pair := range n.Apart {
			pair.A.High, pair.B.High = pair.A.Low, pair.B.Low
		}
		return len(n.Apart) > 0
	}},
	{"guard without the length of rows", schedule.Interchange, dropAssumed(named("stride"))},
	{"guard without bounds checks", schedule.Unroll, dropAssumed(named("length"))},
}

// apply takes the fault's step wherever it can in the first nest.
func (fault nestFault) apply(c *passmgr.Context, f *ir.Function) {
	dom, loops := domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f)
	if len(loops.TopLevel()) == 0 {
		return
	}
	first := loops.TopLevel()[0]
	loopform.Canonicalize(dom, first)
	n, err := raise.In(dom, loops).Nest(first, first)
	if err != nil {
		return
	}
	arrays := map[*ir.Instr]*nest.Array{}
	for _, r := range n.Survey().Refs {
		if r.Cell != nil {
			arrays[r.Cell.Origin] = r.Cell.Array
		}
	}
	if !fault.spoil(n) {
		return
	}
	s, all := schedule.New(n), slices.Collect(nest.Loops(n.Body))
	for i, l := range all {
		step := schedule.Step{Op: fault.op, Loop: l.Name, Other: all[(i+1)%len(all)].Name}
		if fault.op == schedule.Jam || fault.op == schedule.Vectorize || fault.op == schedule.Unroll {
			step.Factor = 4
		}
		_ = s.Apply(step) // many are refused for other reasons
	}
	if len(s.Steps()) > 0 {
		// Lowering is not misled: it sees the true arrays.
		n = s.Nest()
		(&nest.Rewriter{Cell: func(a *nest.Access) *nest.Access {
			own := *a
			own.Array = arrays[a.Origin]
			return &own
		}}).Nest(n)
		lower.Nest(schedule.New(n).Finished(), cfgedit.Editor{Dom: dom, Loops: loops})
	}
}

func TestGeneratedNestsCatchPlantedFaults(t *testing.T) {
	for _, fault := range nestFaults {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			passes, err := passmgr.NewRegistry(passmgr.Plugin{Name: "faulty", Passes: []passmgr.Pass{passmgr.FunctionPass{
				Name: "faulty", Run: func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
					fault.apply(c, f)
					return passmgr.Changed(), nil
				},
			}}})
			require.NoError(t, err)
			pipeline, err := passes.Parse("faulty", nil)
			require.NoError(t, err)
			for seed := range uint64(1000) {
				_, err := runChecked(t, preparedNest(t, seed), pipeline, interp.CompareOptions{Seed: seed, Trials: 8, MaxSteps: 200_000})
				if mismatch := new(checker.MismatchError); errors.As(err, &mismatch) {
					t.Logf("caught on seed %d", seed)
					return
				}
				require.NoError(t, err)
			}
			t.Error("the fault was not caught")
		})
	}
}
